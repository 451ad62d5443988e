"""Why a model gave a row its probabilities: each column's part, and the tests passed or the rule that fired.

`parts.py` has the arithmetic, `classifiers.py` applies it to each kind of classifier, and `explainer.py` to
a model.
"""
