"""All that shows a fitted model: its summary, text, rules, drawing, trace and explanations.

The commands and the estimators come in by these:

    summary.py        a model as text, rules, DOT, JSON or a drawing
    explainer.py      why a model gives rows their probabilities
    confusion.py      its error rate and confusion matrix on labelled rows
    trace/history.py  how a single tree was grown and pruned

Whatever depends on the kind of classifier is chosen in `kinds/`. Below that, `trees/` prints one tree,
`drawing/` draws one, and `explain/` has the arithmetic and the wording of explanations.
"""
