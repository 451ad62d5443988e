"""What each fast path of growing is worth: the time without it, over the time with it.

Each figure is the geometric mean, and the best case, over all the inputs. The trees are pruned.

python -m benchmarks.paths
"""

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
from c45ens.tree import Randomization, TreeSettings, grow_variants
from c45ens.tree.growing import FASTEST, FastPaths, load_kernels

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
SECONDS_PER_PAIR = 0.08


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


def main() -> None:
    tables = [encoded(table.frame, table.y) for table in map(inputs.load, inputs.TUNED)]
    kinds = list(tree_kinds(1))
    print(f"On {len(tables)} inputs\n")
    print_header("path", *kinds)
    for name, without in WITHOUT.items():
        ratios = [[worth(data, kind, without) for data in tables] for kind in kinds]
        print_row(name, *(f"{geometric_mean(some):.2f} ({max(some):.1f})" for some in ratios))
    print()
    print_header("path", "input", "worth")
    for name, table, ratio in special_cases():
        print_row(name, table, f"{ratio:.2f}")


if __name__ == "__main__":
    main()
