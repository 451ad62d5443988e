"""Bytes become raw columns, one module per format."""
