"""A tree as text, rules, JSON, DOT or a drawing."""
