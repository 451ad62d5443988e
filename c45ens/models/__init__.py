"""A fitted classifier with its schema, and the model file."""
