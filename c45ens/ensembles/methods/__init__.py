"""The methods that ship with c45ens. Every `Method` that a module here declares enters `METHODS`."""

from c45ens.common.discovery import declared_in, modules_of
from c45ens.ensembles.declaration import METHODS, Method
from c45ens.ensembles.robust import learning as robust
from c45ens.ensembles.rules import learning as rules

# Help texts and messages list the methods in this order, and figures give the first few fixed colours.
# A method that is not named here comes after these.
_ORDER = (
    "c45",
    "randomization",
    "bagging",
    "boosting",
    "robust",
    "rules",
    "boosting-sampling",
    "arc-x4",
    "limited-discrepancy",
    "subspace",
    "varied-settings",
    "windowing",
    "loss-ratio",
    "uncertainty-sampling",
    "heterogeneous-sampling",
    "random-sampling",
    "stacking",
    "grading",
    "arbiter-tree",
    "combiner-tree",
    "majority",
)


def _place(method: Method) -> int:
    return _ORDER.index(method.name) if method.name in _ORDER else len(_ORDER)


_BUILT_IN = sorted(declared_in([*modules_of(__name__), robust, rules], Method), key=_place)
METHODS.update((method.name, method) for method in _BUILT_IN)


def is_built_in(method: Method) -> bool:
    """Whether it ships with c45ens. A user's method does not, even under the name of one of ours."""
    return any(method is ours for ours in _BUILT_IN)
