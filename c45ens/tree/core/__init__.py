"""The algorithm: growing, pruning and predicting."""
