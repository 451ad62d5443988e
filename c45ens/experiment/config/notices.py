"""What a user should know of a domain's data and folds before trusting its scores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from c45ens.common.errors import Message, Option, Spell
from c45ens.common.wording import counted, listed_values, spell_cases
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.equal_rows import combined, find_copies
from c45ens.datasets.folds import Folds
from c45ens.experiment.config.domain_entries import DomainEntry
from c45ens.experiment.design import Settings

FEW_GROUPS = 10  # with fewer, confidence intervals are too narrow, and a fold's AUC ranks one group's rows


def domain_notices(
    data: Dataset, folds: Folds | None, entry: DomainEntry, settings: Settings, spell: Spell
) -> list[str]:
    """The notices as text, with options as `spell` writes them. Without `folds`, none is about the folds."""
    notices = [*data.notices, *_about_weights(data)]
    if folds is not None:
        notices += [*_about_units(data), *_about_copies(data, folds), *_about_folds(data, folds, settings)]
    return [_without_folders(notice.words(spell), entry) for notice in notices]


def _without_folders(text: str, entry: DomainEntry) -> str:
    """Notices end up in the report, so they name a file without saying where it is."""
    for file in (entry.source, entry.options.test):
        if isinstance(file, Path) and file.parent.name:
            text = text.replace(str(file.with_suffix("")), file.stem)
    return text


def _about_weights(data: Dataset) -> Iterator[Message]:
    if data.weights is None:
        return
    source = "its weight" if data.schema.weight is None else repr(data.schema.weight)
    if data.units.counts_cases:
        total = spell_cases(data.weights.sum())
        yield Message(f"Each row stands for as many cases as {source} says: {total} in all.")
    else:
        yield Message(f"Each row stays whole, and counts by {source} in training and in every metric.")


def _about_units(data: Dataset) -> Iterator[Message]:
    codes = data.units.codes
    if codes is None:
        return
    sizes = np.bincount(codes[data.is_training])
    if data.group and not data.n_test and len(sizes) < FEW_GROUPS:
        problem = f"{data.group.name!r} has only {len(sizes)} groups."
        yield Message(problem, "Scores are rougher than their confidence intervals say.")
    if not data.fold_column and not data.n_test:
        problem = f"{sizes[sizes > 1].sum():,} rows have a copy, and are held out together with it."
        yield Message(problem, "If they are separate cases, use ", Option("units", "rows"), ".")


def _about_copies(data: Dataset, folds: Folds) -> Iterator[Message]:
    """Copies that the folds part after all, since a test set, a group or an order decides them."""
    if not (data.n_test or data.fold_column) or data.units.counts_cases or data.unit_rule == "rows":
        return
    if (copies := find_copies(data.X, data.y, data.schema, folds.rows)) is None:
        return
    folds_of_copies = pd.Series(folds.fold).groupby(combined(copies, data.y[folds.rows]), sort=False)
    last = folds.fold if folds.forward else folds_of_copies.transform("max")
    if n_tested := int(((folds_of_copies.transform("min") < last) & (folds.fold >= 0)).sum()):
        problem = f"{counted(n_tested, 'test row has', 'test rows have')} an identical row in training."
        yield Message(problem, "If they are copies of one case, the scores are too good.")


def _about_folds(data: Dataset, folds: Folds, settings: Settings) -> Iterator[Message]:
    n_folds = settings.evaluation.folds
    if not data.n_test and (small := _classes_not_in_every_fold(data, folds, n_folds)):
        classes = counted(len(small), "class has", "classes have")
        unit = "groups" if data.group else "rows"
        problem = f"{classes} too few {unit} to be in all {n_folds} folds: {listed_values(small)}."
        yield Message(problem, "Scores by class are rough there.")
    if data.order:
        first = counted(int((folds.fold < 0).sum()), "row")
        same = " Every repeat has the same folds." if settings.evaluation.repeats > 1 else ""
        yield Message(f"Only trained on, as the earliest by {data.order.name!r}: {first}.{same}")


def _classes_not_in_every_fold(data: Dataset, folds: Folds, n_folds: int) -> list[object]:
    folds_by_class = pd.Series(folds.fold).where(folds.fold >= 0).groupby(data.y[folds.rows]).nunique()
    return [data.schema.classes[at] for at in folds_by_class.index[folds_by_class < n_folds]]
