"""Choosing a node's test, and all that makes it fast."""
