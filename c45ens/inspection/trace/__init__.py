"""How a tree came about: the tests weighed at each node, and the pruner's decisions."""
