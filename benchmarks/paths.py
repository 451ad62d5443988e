"""What each fast path is worth: the time without it, over the time with it.

Each figure is the geometric mean, and the best case, over the tuning inputs. The trees are pruned.

python -m benchmarks.paths [--only growing|prediction]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd

from benchmarks import inputs
from benchmarks.timing import best_times, print_header, print_row
from c45ens.common.arrays import Floats
from c45ens.datasets.dataset import Dataset
from c45ens.estimators.validation import as_table, training_data
from c45ens.tree import Forest, Randomization, Tree, TreeSettings, grow_variants
from c45ens.tree.growing import FASTEST, FastPaths, load_kernels
from c45ens.tree.predict import forest

WITHOUT = {
    "Histograms": replace(FASTEST, values_per_case=0),
    "Histogram subtraction": replace(FASTEST, histogram_subtraction=False),
    "Lists at small nodes": replace(FASTEST, values_per_case=np.inf),
    "Vector instructions": replace(FASTEST, kernels=load_kernels("")),
    "Vector partitioning": replace(FASTEST, vector_partitioning=False),
    "Screening": replace(FASTEST, screening=False),
    "Block bounds": replace(FASTEST, block_bounds=False),
    "Binary attributes": replace(FASTEST, binary_attributes=False),
    "Bitset subtrees": replace(FASTEST, bitset_weight=0),
    "Pruning shortcuts": replace(FASTEST, pruning_shortcuts=False),
}
BY_MASKS = forest.FASTEST
BY_WALK = replace(BY_MASKS, masks=False)
# The paths of prediction, with and without. Those of the walk matter only where masks are not taken.
PREDICTION_PAIRS = {
    "Masks": (BY_MASKS, BY_WALK),
    "Masks for unknown values": (BY_MASKS, replace(BY_MASKS, masks_for_unknown=False)),
    "Vector instructions": (BY_MASKS, replace(BY_MASKS, scorer=forest.load_scorer(""))),
    "Early stopping": (BY_MASKS, replace(BY_MASKS, early_stopping=False)),
    "Merging leaves": (BY_MASKS, replace(BY_MASKS, merging_leaves=False)),
    "Bucket search": (BY_MASKS, replace(BY_MASKS, bucket_search=False)),
    "Interleaving": (BY_WALK, replace(BY_WALK, interleaving=False)),
    "Majority shortcut": (BY_WALK, replace(BY_WALK, majority_shortcut=False)),
}
SECONDS_PER_PAIR = 0.08
FOREST_SIZE = 50
ROWS_TO_CLASSIFY = 10_000
UNKNOWN_SHARE = 0.1


def tree_kinds(n_rows: int) -> dict[str, tuple[Floats, Randomization | None]]:
    """The weights and randomization of a tree like each method's."""
    rng = np.random.default_rng(0)
    return {
        "plain": (np.ones(n_rows), None),
        "bagged": (np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows).astype(float), None),
        "fractional weights": (rng.gamma(2, 0.5, n_rows), None),
        "randomized": (np.ones(n_rows), Randomization()),
    }


def worth(data: Dataset, kind: str, without: FastPaths, jobs: int = 1, seconds: float = 0) -> float:
    weights, randomization = tree_kinds(len(data))[kind]
    grow = partial(grow_variants, data, weights, TreeSettings(), [True], jobs, randomization=randomization)
    both: list[Callable[[], object]] = [partial(grow, paths=paths) for paths in (FASTEST, without)]
    with_it, without_it = best_times(both, seconds or SECONDS_PER_PAIR)
    return without_it / with_it


def encoded(frame: pd.DataFrame, y: object) -> Dataset:
    return training_data(as_table(frame), y)[0]


def many_levels_with_unknown(n_rows: int = 20_000, n_levels: int = 2_000) -> Dataset:
    """Two nominal columns. The one that tells the class has many levels, and is often unknown."""
    rng = np.random.default_rng(0)
    levels = rng.integers(n_levels, size=(2, n_rows))
    y = (levels[0] % 2) ^ (rng.random(n_rows) < 0.1)
    levels[0, rng.random(n_rows) < 0.1] = -1
    columns = [pd.Categorical.from_codes(codes, pd.RangeIndex(n_levels)) for codes in levels]
    return encoded(pd.DataFrame({"telling": columns[0], "other": columns[1]}), y)


def special_cases() -> Iterator[tuple[str, str, float]]:
    """The paths that the usual inputs never reach."""
    without = replace(FASTEST, unsplittable_branches=False)
    table = "20,000 rows, 2,000 levels, 10% unknown"
    yield "Unsplittable branches", table, worth(many_levels_with_unknown(), "plain", without, seconds=1)
    without = replace(FASTEST, attribute_parallel=False)
    for rows, columns in (200_000, 20), (100_000, 50), (30_000, 200):
        data = encoded(*inputs.generate(rows, columns, classes=2))
        for kind in "plain", "fractional weights":
            table = f"{rows:,} x {columns}, {kind}, two threads"
            yield "Sharing a node by attribute", table, worth(data, kind, without, jobs=2, seconds=2)


def mean_and_best(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.2f} ({max(ratios):.1f})"


def growing(tables: list[Dataset]) -> None:
    kinds = list(tree_kinds(1))
    print_header("path", *kinds)
    for name, without in WITHOUT.items():
        print_row(name, *(mean_and_best([worth(data, kind, without) for data in tables]) for kind in kinds))
    print()
    print_header("path", "input", "worth")
    for name, table, ratio in special_cases():
        print_row(name, table, f"{ratio:.2f}")


def prediction_worths(trees: list[Tree], X: Floats, by_distribution: bool) -> Iterator[tuple[str, float]]:
    for name, pair in PREDICTION_PAIRS.items():
        forests = [Forest(trees, np.ones(len(trees)), by_distribution, paths) for paths in pair]
        both = [partial(one.scores, X, winner_only=True) for one in forests]
        for predict in both:
            predict()  # the first call makes the plans
        with_it, without_it = best_times(both, SECONDS_PER_PAIR)
        yield name, without_it / with_it


def prediction(tables: list[Dataset]) -> None:
    """Bagged trees classify resampled rows: as they are, and with values made unknown at random."""
    rng = np.random.default_rng(0)
    ratios: dict[str, dict[str, list[float]]] = {name: {} for name in PREDICTION_PAIRS}
    for data in tables:
        bags = rng.poisson(1, (FOREST_SIZE, len(data))).astype(float)
        trees = [grow_variants(data, bag, TreeSettings(), [True])[0] for bag in bags]
        X = np.asfortranarray(data.X[rng.integers(len(data), size=ROWS_TO_CLASSIFY)])
        with_unknown = np.asfortranarray(np.where(rng.random(X.shape) < UNKNOWN_SHARE, np.nan, X))
        kinds = {
            "votes": (X, False),
            "distributions": (X, True),
            f"votes, {UNKNOWN_SHARE:.0%} unknown": (with_unknown, False),
            f"distributions, {UNKNOWN_SHARE:.0%} unknown": (with_unknown, True),
        }
        for kind, (rows, by_distribution) in kinds.items():
            for name, ratio in prediction_worths(trees, rows, by_distribution):
                ratios[name].setdefault(kind, []).append(ratio)
    print_header("path", *ratios["Masks"])
    for name, by_kind in ratios.items():
        print_row(name, *map(mean_and_best, by_kind.values()))


def main() -> None:
    parts = {"growing": growing, "prediction": prediction}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, help="measure only the paths of this")
    only = parser.parse_args().only
    tables = [encoded(table.frame, table.y) for table in map(inputs.load, inputs.TUNED)]
    for name in [only] if only else parts:
        print(f"\nThe paths of {name}, on {len(tables)} inputs\n")
        parts[name](tables)


if __name__ == "__main__":
    main()
