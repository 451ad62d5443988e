"""The result folder: its cells, its summary, and reading them back."""
