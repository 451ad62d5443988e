"""What a method declares about itself. Configs, flags, estimators, figures and tests all read it."""

from dataclasses import KW_ONLY, dataclass

from c45ens.ensembles.assembly import Fitter
from c45ens.ensembles.options import MethodOptions


@dataclass(frozen=True)
class Method:
    name: str
    title: str  # for tables and figures
    summary: str
    fitter: Fitter
    options: type[MethodOptions] = MethodOptions
    default_size: int | None = None  # None: it takes no ensemble size
    _: KW_ONLY
    reweights: bool = False  # boosts the case weights, and records the share on the watched rows
    asks_labels: bool = False  # learns actively: its stages count labels, not members
    is_base: bool = False  # may be a base learner of stacking and grading
    revision: int = 0  # raise it whenever this method alone would give other predictions


METHODS: dict[str, Method] = {}  # by name; the `methods` package fills it
