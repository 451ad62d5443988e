"""The arithmetic and the wording of explanations.

A probability is explained as a base plus a contribution from each column, which the manual calls its part.
In a tree they come from path attribution, the method of Saabas (2014) and his `treeinterpreter`: a node's
score is the mean of its leaves' by training weight, the base is the root's score, and each test on a row's
path credits its column with the change in the score. These are not Shapley values, as TreeSHAP's are.

    _paths.pyx         path attribution in one tree
    contributions.py   the contributions, and how they pass through a step that is not linear
    decision_paths.py  the tests that a row passes, in words
    text.py            one row's explanation as a paragraph

`inspection/kinds/` applies these to each kind of classifier, and `inspection/explainer.py` to a model.
"""
