"""Simulated tables of each kind that misleads a plain cross-validation, and two learners that are equal.

The class shifts two blocks of columns by `signal`. With none, no column says anything of a new row's class.
With some, the blocks are equally good by symmetry, though a group or a period may favour either.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.signal import lfilter
from scipy.special import expit

from c45ens.common.arrays import Floats
from c45ens.ensembles import Classifier, Method, MethodOptions, SingleTree, Task, standalone

ROWS = 240
BLOCKS = np.arange(6).reshape(2, 3)  # the columns that each learner sees
COLUMNS = [f"x{at}" for at in range(BLOCKS.size)]
LOG_ODDS = -0.85  # of the rarer class, which has about 30% of the rows
AUTOCORRELATION = 0.9

Random = np.random.Generator


def _table(random: Random, signal: float, effects: Floats) -> pd.DataFrame:
    """`effects` has standard normals for each row. They move its class, its blocks and its columns."""
    y = random.random(len(effects)) < expit(LOG_ODDS + effects[:, 0])
    favour = 0.4 * effects[:, 1:2] * np.repeat([1, -1], BLOCKS.shape[1])
    X = random.normal(signal * y[:, None] * (1 + favour) + effects[:, 2:])
    return pd.DataFrame(X, columns=COLUMNS).assign(y=np.where(y, "yes", "no"))


def plain(random: Random, signal: float, n_rows: int) -> pd.DataFrame:
    return _table(random, signal, np.zeros((n_rows, 2 + BLOCKS.size)))


def copied(random: Random, signal: float, n_rows: int) -> pd.DataFrame:
    """Each row comes one to five times."""
    table = plain(random, signal, n_rows // 3)
    return table.loc[table.index.repeat(random.integers(1, 6, len(table)))].reset_index(drop=True)


def weighted(random: Random, signal: float, n_rows: int) -> pd.DataFrame:
    return plain(random, signal, n_rows).assign(weight=random.integers(1, 6, n_rows))


def counted(random: Random, signal: float, n_rows: int) -> pd.DataFrame:
    """A frequency table of the columns' signs, with ten cases for each row of the other tables."""
    table = plain(random, signal, 10 * n_rows)
    table[COLUMNS] = (table[COLUMNS] > 0).astype(int)
    return table.value_counts(sort=False).rename("weight").reset_index()


def grouped(random: Random, signal: float, n_rows: int, n_groups: int) -> pd.DataFrame:
    """There are `n_groups` for every `ROWS` rows."""
    groups = np.arange(n_rows) * n_groups // ROWS
    return _table(random, signal, random.normal(size=(n_rows, 2 + BLOCKS.size))[groups]).assign(group=groups)


def ordered(random: Random, signal: float, n_rows: int) -> pd.DataFrame:
    """The class's rate and every column drift, each on its own."""
    shocks = random.normal(size=(ROWS + n_rows, 2 + BLOCKS.size)) * np.sqrt(1 - AUTOCORRELATION**2)
    effects = lfilter([1], [1, -AUTOCORRELATION], shocks, axis=0)[ROWS:]  # once it is stationary
    return _table(random, signal, effects).assign(order=np.arange(n_rows))


class Kind(NamedTuple):
    draw: Callable[[Random, float, int], pd.DataFrame]
    options: dict[str, Any]  # all that a user says of it


KINDS = {
    "plain": Kind(plain, {}),
    "copied": Kind(copied, {}),
    "weighted": Kind(weighted, {"weight": "weight"}),
    "frequency table": Kind(counted, {"weight": "weight"}),
    "40 groups": Kind(partial(grouped, n_groups=40), {"group": "group"}),
    "12 groups": Kind(partial(grouped, n_groups=12), {"group": "group"}),
    "6 groups": Kind(partial(grouped, n_groups=6), {"group": "group"}),
    "ordered": Kind(ordered, {"order": "order"}),
}


class BlockOptions(MethodOptions):
    block: int = Field(default=0, ge=0, lt=len(BLOCKS), description="The block of columns to learn from.")


def _tree_on_block(task: Task, options: BlockOptions) -> Classifier:
    return SingleTree(task.tree(attributes=BLOCKS[options.block]))


ONE_BLOCK = Method(
    "one-block", "One block", "A tree on half the columns.", standalone(_tree_on_block), BlockOptions
)
