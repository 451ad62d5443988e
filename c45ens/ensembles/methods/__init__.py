"""The methods that ship with c45ens. Each module declares one family, and here they enter `METHODS`."""

from c45ens.ensembles.declaration import METHODS, Method
from c45ens.ensembles.methods.active import HETEROGENEOUS_SAMPLING, RANDOM_SAMPLING, UNCERTAINTY_SAMPLING
from c45ens.ensembles.methods.bagging import BAGGING
from c45ens.ensembles.methods.boosting import ARC_X4, BOOSTING, BOOSTING_SAMPLING
from c45ens.ensembles.methods.discrepancy import LIMITED_DISCREPANCY
from c45ens.ensembles.methods.grading import GRADING
from c45ens.ensembles.methods.hierarchies import ARBITER_TREE, COMBINER_TREE
from c45ens.ensembles.methods.robust import ROBUST
from c45ens.ensembles.methods.single import C45, LOSS_RATIO, MAJORITY
from c45ens.ensembles.methods.stacking import STACKING
from c45ens.ensembles.methods.variation import RANDOMIZATION, SUBSPACE, VARIED_SETTINGS
from c45ens.ensembles.methods.windowing import WINDOWING
from c45ens.ensembles.rules.learning import RULES

# Help texts and messages list the methods in this order, and figures give the first few fixed colours.
_BUILT_IN = (
    C45,
    RANDOMIZATION,
    BAGGING,
    BOOSTING,
    ROBUST,
    RULES,
    BOOSTING_SAMPLING,
    ARC_X4,
    LIMITED_DISCREPANCY,
    SUBSPACE,
    VARIED_SETTINGS,
    WINDOWING,
    LOSS_RATIO,
    UNCERTAINTY_SAMPLING,
    HETEROGENEOUS_SAMPLING,
    RANDOM_SAMPLING,
    STACKING,
    GRADING,
    ARBITER_TREE,
    COMBINER_TREE,
    MAJORITY,
)
METHODS.update((method.name, method) for method in _BUILT_IN)


def is_built_in(method: Method) -> bool:
    """Whether it ships with c45ens. A user's method does not, even under the name of one of ours."""
    return any(method is ours for ours in _BUILT_IN)
