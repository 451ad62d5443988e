"""What each part of `robust` is worth: the change in error and in log loss when it is taken away.

It runs on the development half of the tables, and takes about ten minutes. Each entry is the geometric
mean, over the tables, of the changed score over the usual one, less 1. So a part earns its place if its
entries are positive.
"""

import warnings
from contextlib import ExitStack
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import click
import numpy as np
import pandas as pd

from benchmarks.contenders import probabilities
from benchmarks.robust_tables import NOISE_RATES, TRAINING_ROWS, Split, split, table_names
from benchmarks.timing import print_header, print_row
from c45ens.common.arrays import Floats

# A table that is nearly solved would otherwise show a huge change for one row.
LEAST_SCORES = np.array([0.002, 0.005])
IDLE_LEVELS = 100

# For each variant, the constants of `c45ens.ensembles.robust` that it replaces.
VARIANTS: dict[str, dict[str, Any]] = {
    "no forest": {"forest.MIN_SHARE": 2},
    "no boosting": {"boosting.LEARNING_RATE": 0},
    "one held-out fold, not five": {"training_set.SEQUENCE_ROWS": 0},
    "no early stop": {"boosting.ROUNDS_PER_CHECK": 300},
    "every column in every boosted tree": {"boosting.SHARE_OF_COLUMNS": 1},
    "no ridge in the leaves": {"boosting.RIDGE": 1e-6},
    "no floor in the blend": {"blend.FLOORS": (0, 0)},
    "no biases in the blend": {"blend.BIASES": (0, 0)},
    "a row's own label in its level's rate, up to 255 levels": {"binning.MANY_LEVELS": 255},
}


def scores(part: Split, constants: dict[str, Any]) -> Floats:
    with ExitStack() as stack:
        for name, value in constants.items():
            stack.enter_context(patch(f"c45ens.ensembles.robust.{name}", value))
        return np.asarray(LEAST_SCORES + part.scores(probabilities("robust", part.X, part.y, part.test_X)))


def with_idle_column(part: Split) -> Split:
    """The table with a nominal column of random levels, as a postcode or a product may be."""
    rng, levels = np.random.default_rng(0), list(map(str, range(IDLE_LEVELS)))
    X, test_X = (
        rows.assign(idle=pd.Categorical(rng.choice(levels, len(rows)), levels))
        for rows in (part.X, part.test_X)
    )
    return replace(part, X=X, test_X=test_X)


@click.command(help=__doc__)
def main() -> None:
    warnings.simplefilter("ignore")
    groups = {
        f"{size}, {noise:.0%} noise": [
            split(name, noise, TRAINING_ROWS[size]) for name in table_names(size, "development")
        ]
        for size in ("small", "large")
        for noise in NOISE_RATES
    }
    groups["small, idle column"] = list(map(with_idle_column, groups["small, 0% noise"]))
    usual = {title: np.array([scores(part, {}) for part in parts]) for title, parts in groups.items()}
    print_header("error / log loss", *groups)
    for variant, constants in VARIANTS.items():
        entries = []
        for title, parts in groups.items():
            ratios = np.array([scores(part, constants) for part in parts]) / usual[title]
            error, loss = np.expm1(np.log(ratios).mean(axis=0))
            entries.append(f"{error:+.1%} / {loss:+.1%}")
        print_row(variant, *entries)


if __name__ == "__main__":
    main()
