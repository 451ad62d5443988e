"""The records and buffers that growing, pruning and predicting share."""
