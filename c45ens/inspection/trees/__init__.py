"""One tree as text, rules, JSON or DOT. Each of those reads the tree through `outline.py`."""
