"""Every method at a small size, and some with each combiner, selection and other option."""

from c45ens.ensembles import METHODS, make_learner
from c45ens.ensembles.combiners import COMBINERS

SMALL = {"base_size": 3, "inner_folds": 3, "trials": 3, "budget": 60, "keep": 3, "patience": 2}
VARIANTS = [
    *((name, {}) for name in METHODS),
    *(
        (name, {"combiner": combiner})
        for name in ("bagging", "boosting")
        for combiner in COMBINERS
        if combiner != "own"
    ),
    *(
        (name, {"selection": s})
        for name in ("bagging", "boosting")
        for s in ("kappa", "diversity", "out-of-bag")
    ),
    ("randomization", {"draw": "gain", "combiner": "performance", "selection": "out-of-bag"}),
    ("arc-x4", {"resample": False}),
    ("loss-ratio", {"loss_ratio": 3}),
    ("heterogeneous-sampling", {"loss_ratio": 2}),
    ("stacking", {"meta": "c45", "bases": "bagging,randomization"}),
    ("stacking", {"meta": "c45", "inputs": "labels"}),
    ("stacking", {"inputs": "labels"}),
    ("arbiter-tree", {"rule": 2, "parts": 3}),
    ("arbiter-tree", {"rule": 3}),
    ("combiner-tree", {"with_attributes": True}),
]


def variant_id(variant):
    name, options = variant
    return "-".join([name, *map(str, options.values())])


def small_learner(name, options):
    small = {key: value for key, value in SMALL.items() if key in METHODS[name].options.model_fields}
    return make_learner(name, small | options, size=METHODS[name].default_size and 6)
