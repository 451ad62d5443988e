"""What is shown of each kind of classifier.

`generic.py` declares a `functools.singledispatch` function for each thing that can differ, with a default
that suits any classifier. The other modules register what is special to some kinds. Import the functions
from here, so that every kind is registered.

A new kind of classifier needs nothing in this package. The defaults ask it for its `noun`, `describe`,
`importances` and `single_tree`, and explain it through its `predict_proba`.
"""

from c45ens.inspection.kinds import blended, committees, meta_learners, rule_sets
from c45ens.inspection.kinds.generic import (
    contributions_of,
    data_of,
    reasons_of,
    rules_as_text,
    size_of,
    text_of,
)

__all__ = ["contributions_of", "data_of", "reasons_of", "rules_as_text", "size_of", "text_of"]
