"""Several threads on one tree."""
