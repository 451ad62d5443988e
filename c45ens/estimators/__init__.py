"""The scikit-learn estimators, their checks of input, and saving and loading them."""
