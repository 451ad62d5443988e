"""Configs, noise and folds, running cells, and the stored results."""
