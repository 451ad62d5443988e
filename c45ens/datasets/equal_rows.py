"""What it means when rows are equal: copies of one case, chance matches, or the lines of a frequency table.

The thresholds were chosen on some 300 real tables. docs/folds.md says which tables they get wrong.
"""

import numpy as np
import pandas as pd

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets._hashes import hash_rows
from c45ens.datasets.schema import Schema

SEGMENT_SHARE = 0.1  # equal rows that hold this share of a table are a segment of its population
SEGMENT_ROWS = 30  # so are this many of more than one class, if every class lies mostly in such sets


def renumbered(codes: Ints) -> Ints:
    """Codes from 0 without gaps, in the order of their first rows."""
    return pd.factorize(codes)[0]


def as_groups(codes: Ints) -> Ints:
    """`renumbered`, with a code of its own for each row whose code is negative."""
    return renumbered(np.where(codes < 0, -1 - np.arange(len(codes)), codes))


def combined(codes: Ints, other_codes: Ints) -> Ints:
    """Codes that are equal where both of these are."""
    return renumbered(codes.astype(np.int64) * (int(other_codes.max()) + 1) + other_codes)


def equal_sets(X: Floats, schema: Schema, rows: Ints) -> Ints:
    """For each of `rows`, a code that it shares with those that equal it in every used attribute."""
    return renumbered(hash_rows(X, schema.used).take(rows))


def find_copies(X: Floats, y: Ints, schema: Schema, rows: Ints) -> Ints | None:
    """For each of `rows`, a code that it shares with its copies; None if no row has any.

    Equal rows are taken for copies, whatever their classes, unless they look like a segment: separate cases
    that a few coarse columns cannot tell apart. A segment must be split, or no model could learn its rate.
    """
    if len(schema.used) == 0 or (len(schema.used) == 1 and schema.n_levels[schema.used[0]]):
        return None
    sets, y = equal_sets(X, schema, rows), y.take(rows)
    sizes = np.bincount(sets)
    are_copies = (sizes > 1) & (sizes < SEGMENT_SHARE * len(rows))
    if not are_copies.any():
        return None
    in_segment = ((sizes >= SEGMENT_ROWS) & _has_several_classes(sets, y))[sets]
    if (2 * np.bincount(y, in_segment) >= np.bincount(y)).all():
        return None
    return as_groups(np.where(are_copies[sets], sets, -1))


def is_frequency_table(sets: Ints, y: Ints, weights: Floats) -> bool:
    """Whether rows with these codes of `equal_sets` were made by counting cases.

    Then no two agree in class as well, and most cases share their attributes with a case of another class.
    """
    if combined(sets, y).max() + 1 < len(y):
        return False
    return bool(2 * weights[_has_several_classes(sets, y)[sets]].sum() >= weights.sum())


def _has_several_classes(sets: Ints, y: Ints) -> Bools:
    """For each set, whether its rows differ in class."""
    one_label = np.empty(sets.max() + 1, dtype=y.dtype)
    one_label[sets] = y
    return np.bincount(sets, y != one_label[sets]) > 0
