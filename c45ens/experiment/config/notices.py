"""What a user should know of a domain's data and folds before trusting its scores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from c45ens.common.errors import Message, Option, Spell
from c45ens.common.wording import counted, listed_values
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.config.domain_entries import DomainEntry
from c45ens.experiment.design import Settings
from c45ens.experiment.splits import Folds, make_partition


def domain_notices(data: Dataset, entry: DomainEntry, settings: Settings, spell: Spell) -> list[str]:
    """The notices as text, with options written as `spell` writes them."""
    notices = [*data.notices, *_about_weights(data)]
    if not isinstance(entry.source, str):  # the user can do nothing about a bundled domain's rows
        notices += _about_folds(data, entry, settings)
    return [_without_folders(notice.words(spell), entry) for notice in notices]


def _without_folders(text: str, entry: DomainEntry) -> str:
    """Notices end up in the report, so they name a file without saying where it is."""
    for file in (entry.source, entry.options.test):
        if isinstance(file, Path) and file.parent.name:
            text = text.replace(str(file.with_suffix("")), file.stem)
    return text


def _about_weights(data: Dataset) -> Iterator[Message]:
    if data.weights is not None:
        once = "once" if data.weights.all() else "once, even one of weight 0"
        yield Message(
            f"Its weights are {data.weighting}. They apply in training; errors count each test row {once}."
        )


def _about_folds(data: Dataset, entry: DomainEntry, settings: Settings) -> Iterator[Message]:
    """They are judged by the first repeat at the lowest noise rate."""
    n_folds, column = settings.evaluation.folds, data.fold_column
    folds = make_partition(
        data, settings.seed, min(entry.noise), n_folds, repeat=0, fold=0, kind=entry.noise_kind
    ).folds

    # A column of counts has been expanded into copies of its rows, and those are true cases.
    has_counts = data.schema.weight is not None and data.weights is None
    if not has_counts and (n_duplicates := _n_duplicates(data, folds)):
        problem = f"{counted(n_duplicates, 'test row has', 'test rows have')} an identical row in training."
        could_group = not column and not data.n_test
        fix = ("Remove them, or use ", Option("group"), ".") if could_group else ("Remove them.",)
        yield Message(problem, "If they are copies, the scores are too good. ", *fix)

    if not data.n_test and (small := _classes_not_in_every_fold(data, folds, n_folds)):
        classes = counted(len(small), "class has", "classes have")
        unit = "groups" if column and column.role == "group" else "rows"
        problem = f"{classes} too few {unit} to be in all {n_folds} folds: {listed_values(small)}."
        yield Message(problem, "Scores by class are rough there.")

    if column and folds.forward:
        first = counted(int((folds.of_row < 0).sum()), "row")
        same = " Every repeat has the same folds." if settings.evaluation.repeats > 1 else ""
        yield Message(f"Only trained on, as the earliest by {column.name!r}: {first}.{same}")


def _n_duplicates(data: Dataset, folds: Folds) -> int:
    """How many tested rows equal one that their fold trains on, in the class and all that a tree may test."""
    used = [at for at, attribute in enumerate(data.schema.attributes) if not attribute.unused]
    if not used:
        return 0
    # Rows are compared by a hash of their bits, so NaN must have one pattern, and -0.0 must become 0.0.
    columns = {at: np.nan_to_num(data.X[:, at], nan=np.inf) + 0.0 for at in used}
    hashes = pd.util.hash_pandas_object(pd.DataFrame({**columns, -1: data.y}, copy=False), index=False)
    folds_of_equals = pd.Series(folds.of_row).groupby(hashes.to_numpy(), sort=False)
    if folds.forward:
        is_trained_on = folds_of_equals.transform("min") < folds.of_row
    else:
        is_trained_on = folds_of_equals.transform("min") < folds_of_equals.transform("max")
    return int(np.count_nonzero(is_trained_on & (folds.of_row >= 0)))


def _classes_not_in_every_fold(data: Dataset, folds: Folds, n_folds: int) -> list[object]:
    folds_by_class = pd.Series(folds.of_row).where(folds.of_row >= 0).groupby(data.y).nunique()
    return [data.schema.classes[at] for at in folds_by_class.index[folds_by_class < n_folds]]
