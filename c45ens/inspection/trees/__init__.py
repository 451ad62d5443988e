"""A tree as text, rules, JSON or DOT."""
