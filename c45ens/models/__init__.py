"""A fitted model with its schema, the model file, and the scikit-learn estimators."""
