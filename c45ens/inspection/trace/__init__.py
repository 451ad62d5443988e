"""How a tree came about: the tests weighed at each node, and the pruner's decisions.

`recording.py` gets the figures from the core, `narration.py` puts them in words, and `history.py` does both
for a model as it is fitted.
"""
