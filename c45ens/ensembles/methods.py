"""The table of methods. Configs, `c45ens fit`, the estimators, help text and the tests all read it."""

from collections.abc import Mapping
from dataclasses import dataclass

from c45ens.ensembles.assembly import Fitter, concurrent, sequential
from c45ens.ensembles.bagging import bagging
from c45ens.ensembles.boosting import ArcOptions, adaboost, adaboost_by_sampling, arc_x4
from c45ens.ensembles.options import EnsembleOptions, MethodOptions
from c45ens.ensembles.randomization import RandomizationOptions, randomization
from c45ens.ensembles.single import LossRatioOptions, c45


@dataclass(frozen=True)
class Method:
    name: str
    title: str  # for tables and figures
    summary: str
    fitter: Fitter
    options: type[MethodOptions] = MethodOptions
    default_size: int | None = None  # None: it takes no ensemble size


_TABLE = (
    Method("c45", "C4.5", "One tree.", c45),
    Method(
        "randomization",
        "Randomized C4.5",
        "Each test is drawn from the best few.",
        concurrent(randomization),
        RandomizationOptions,
        200,
    ),
    Method(
        "bagging",
        "Bagged C4.5",
        "Each tree learns from a bootstrap sample.",
        concurrent(bagging, bags=True),
        EnsembleOptions,
        200,
    ),
    Method(
        "boosting", "Adaboosted C4.5", "AdaBoost.M1 by weighting.", sequential(adaboost), EnsembleOptions, 100
    ),
    Method(
        "boosting-sampling",
        "AdaBoost by sampling",
        "AdaBoost.M1 on samples drawn by the weights.",
        sequential(adaboost_by_sampling),
        EnsembleOptions,
        100,
    ),
    Method(
        "arc-x4",
        "Arc-x4",
        "A case that k members missed weighs 1 + k^4.",
        sequential(arc_x4),
        ArcOptions,
        100,
    ),
    Method(
        "loss-ratio", "Loss-ratio C4.5", "One tree for two classes with unequal costs.", c45, LossRatioOptions
    ),
)

METHODS: Mapping[str, Method] = {method.name: method for method in _TABLE}
