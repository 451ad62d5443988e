"""Loading the data of resolved entries, and checking all that can be checked before the first fit.

`c45ens run` and `c45ens evaluate` both come through `load_and_check`.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from itertools import product
from typing import Protocol

import numpy as np

from c45ens.common.errors import InputError, Option
from c45ens.common.wording import counted
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles.costs import cost_matrix
from c45ens.experiment.config.document import Place
from c45ens.experiment.config.domain_entries import DomainEntry
from c45ens.experiment.config.method_entries import MethodEntry
from c45ens.experiment.design import Evaluation, Settings
from c45ens.experiment.splits import most_folds


class MistakeLog(Protocol):
    """Where mistakes go. A config's `Document` gathers them all, each with its line."""

    @property
    def origin(self) -> str:
        """The place of a mistake in the whole, such as the config's path."""

    def catching(self, place: Place, within: str = "") -> AbstractContextManager[None]:
        """A context in which an InputError is a mistake at `place`. It may note the error and go on."""

    def raise_mistakes(self) -> None:
        """Raise InputError if any were noted."""


def load_and_check(
    domains: Mapping[str, DomainEntry],
    methods: Mapping[str, MethodEntry],
    settings: Settings,
    log: MistakeLog,
    load: Callable[[DomainEntry], Dataset],
) -> dict[str, Dataset]:
    """Each domain's data, by label, if it suits the settings and every method. Otherwise InputError."""
    datasets = {}
    for label, domain in domains.items():
        with log.catching(domain.place):
            data = datasets[label] = load(domain)
            data.check_weighting()
            _check_folds(label, data, settings)
            _check_noise(label, data, domain.noise)
    with log.catching(("evaluation",)):
        _check_test(settings.evaluation, datasets.values())
    for label, data in datasets.items():
        with log.catching(domains[label].costs_place, within=f"on {label}"):
            cost_matrix(domains[label].costs, data.schema.classes)
    for method, (label, data) in product(methods.values(), datasets.items()):
        with log.catching(method.place, within=f"on {label}"):
            method.spec.check(data)
    log.raise_mistakes()
    return datasets


def _check_folds(label: str, data: Dataset, settings: Settings) -> None:
    evaluation = settings.evaluation
    if data.n_test and not data.row_weights[~data.is_training].any():
        raise InputError(f"every test row of {label} has a weight of 0.", "Give some a weight.")
    if not data.n_test and (most := most_folds(data, data.row_weights)) < evaluation.folds:
        if data.group:
            has, last_resort = f"{counted(most, 'group')} in {data.group.name!r}", "Name another column."
        elif data.order:
            has = f"{counted(most + 1, 'distinct value')} in {data.order.name!r}"
            last_resort = "Name another column."
        else:
            has = counted(most, "row" if data.units.codes is None else "distinct row")
            last_resort = "Add rows."
        fix = ("Write ", Option("folds", most), " or fewer.") if most > 1 else (last_resort,)
        raise InputError(f"{label} has {has}, too few for {evaluation.folds} folds.", *fix)
    n_train = len(data) - (data.n_test or math.ceil(len(data) / evaluation.folds))
    if settings.pruning == "inner-cv" and n_train < evaluation.inner_folds:
        problem = f"{label} trains on {n_train} rows, too few for {evaluation.inner_folds} inner folds."
        raise InputError(problem, "Lower ", Option("inner_folds"), ", or choose another `pruning`.")


def _check_noise(label: str, data: Dataset, rates: tuple[float, ...]) -> None:
    if any(rates) and np.count_nonzero(np.bincount(data.y)) < 2:
        problem = f"{label} has one class, so noise has no other to change a label to."
        raise InputError(problem, "Use noise 0.")


def _check_test(evaluation: Evaluation, datasets: Iterable[Dataset]) -> None:
    """Refuse now a significance test that the tables could not run at the end."""
    test = evaluation.test
    can_be_halved = not any(data.n_test or data.fold_column for data in datasets)
    is_five_by_two = evaluation.repeats == 5 and evaluation.folds == 2 and can_be_halved
    if test == "mcnemar" and evaluation.repeats > 1:
        need = "one repeat"
    elif test.startswith("5x2cv") and not is_five_by_two:
        need = "2 folds, 5 repeats, and no domain with a test set, a group or an order"
    else:
        return
    fix = "Change that, or write ", Option("test", "corrected-t"), "."
    raise InputError(f"{test} needs {need}.", *fix, place=Option("test"))
