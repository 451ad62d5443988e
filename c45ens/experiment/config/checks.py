"""Whether a domain can be split as asked, and what a user should know of its folds."""

import numpy as np
import pandas as pd

from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.wording import counted, listed_values
from c45ens.datasets.dataset import Dataset
from c45ens.experiment.design import Evaluation, NoiseKind, Settings
from c45ens.experiment.splits import make_partition, most_folds


def check_folds(label: str, data: Dataset, settings: Settings) -> None:
    evaluation, n_rows, column = settings.evaluation, len(data), data.fold_column
    if not data.n_test and (most := most_folds(data, data.is_training)) < evaluation.folds:
        has, other = counted(n_rows, "row"), "Add rows."
        if column:
            unit = "group" if column.role == "group" else "distinct value"
            has = f"{counted(int(column.codes.max()) + 1, unit)} in {column.name!r}"
            other = "Name another column."
        fix = ("Write ", Option("folds", most), " or fewer.") if most > 1 else (other,)
        raise InputError(f"{label} has {has}, too few for {evaluation.folds} folds.", *fix)
    n_train = n_rows - (data.n_test or -(-n_rows // evaluation.folds))
    if settings.pruning == "inner-cv" and n_train < evaluation.inner_folds:
        problem = f"{label} trains on {n_train} rows, too few for {evaluation.inner_folds} inner folds."
        raise InputError(problem, "Lower ", Option("inner_folds"), ", or choose another `pruning`.")


def check_test(evaluation: Evaluation, has_test_set: bool) -> None:
    """Refuse now a test that the tables could not run at the end."""
    test, splits = evaluation.test, (evaluation.folds, evaluation.repeats)
    if test == "mcnemar" and evaluation.repeats > 1:
        need = "one repeat"
    elif test.startswith("5x2cv") and (has_test_set or splits != (2, 5)):
        need = "2 folds, 5 repeats, and no domain with a test set of its own"
    else:
        return
    fix = "Change that, or write ", Option("test", "corrected-t"), "."
    raise InputError(f"{test} needs {need}.", *fix, place=Option("test"))


def fold_notices(data: Dataset, settings: Settings, noise: float, kind: NoiseKind) -> list[Message]:
    """About the folds of the first repeat at that noise rate."""
    n_folds, column = settings.evaluation.folds, data.fold_column
    folds = make_partition(data, settings.seed, noise, n_folds, 0, 0, kind).folds
    notices = []
    are_counted = data.schema.weight is not None and data.weights is None  # their copies are true cases
    if not are_counted and (twins := _n_twins(data, folds.of_row, folds.forward)):
        problem = f"{counted(twins, 'test row has', 'test rows have')} an identical row in training."
        fix = (
            ("Remove them, or use ", Option("group"), ".")
            if not (column or data.n_test)
            else ("Remove them.",)
        )
        notices.append(Message(problem, "If they are copies, the scores are too good. ", *fix))
    if not data.n_test and (small := _in_too_few_folds(data, folds.of_row, n_folds)):
        unit = "groups" if column and column.role == "group" else "rows"
        problem = (
            f"{counted(len(small), 'class has', 'classes have')} too few {unit} to be in all {n_folds} folds"
        )
        notices.append(Message(f"{problem}: {listed_values(small)}.", "Scores by class are rough there."))
    if column and folds.forward:
        first = counted(int((folds.of_row < 0).sum()), "row")
        same = " Every repeat has the same folds." if settings.evaluation.repeats > 1 else ""
        notices.append(Message(f"Only trained on, as the earliest by {column.name!r}: {first}.{same}"))
    return notices


def _n_twins(data: Dataset, folds: Ints, forward: bool) -> int:
    """How many tested rows equal one that their fold trains on, in the class and all that a tree may test."""
    used = [at for at, attribute in enumerate(data.schema.attributes) if not attribute.unused]
    if not used:
        return 0
    # One bit pattern for each value: NaN and zero have several.
    columns = {at: np.nan_to_num(data.X[:, at], nan=np.inf) + 0.0 for at in used}
    hashes = pd.util.hash_pandas_object(pd.DataFrame({**columns, -1: data.y}, copy=False), index=False)
    alike = pd.Series(folds).groupby(hashes.to_numpy(), sort=False)
    crosses = alike.transform("min") < (folds if forward else alike.transform("max"))
    return int(np.count_nonzero(crosses & (folds >= 0)))


def _in_too_few_folds(data: Dataset, folds: Ints, n_folds: int) -> list[object]:
    tested = pd.Series(folds).where(folds >= 0).groupby(data.y).nunique()
    return [data.schema.classes[at] for at in tested.index[tested < n_folds]]
