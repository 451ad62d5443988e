"""Raw columns become a `Dataset`, or rows to classify, for every caller."""
