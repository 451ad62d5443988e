"""Who trains on what, how members are combined, and learners over learners."""

from c45ens.ensembles.classifier import Classifier, SingleTree, Trial
from c45ens.ensembles.committee import Committee
from c45ens.ensembles.learner import Learner, fit, fit_both, make_learner
from c45ens.ensembles.methods import METHODS, Method
from c45ens.ensembles.methods.active import most_uncertain
from c45ens.ensembles.methods.bagging import OutOfBag, out_of_bag
from c45ens.ensembles.state import from_state, to_state

__all__ = [
    "METHODS",
    "Classifier",
    "Committee",
    "Learner",
    "Method",
    "OutOfBag",
    "SingleTree",
    "Trial",
    "fit",
    "fit_both",
    "from_state",
    "make_learner",
    "most_uncertain",
    "out_of_bag",
    "to_state",
]
