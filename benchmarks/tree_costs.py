"""Peak memory and CPU time of one pruned tree on columns of many levels, each in a process of its own.

python -m benchmarks.tree_costs
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.timing import print_header, print_row
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.tree import TreeSettings, grow_variants

CAP = 6 * 10**9  # bytes of address space
# Rows, each column's levels, and the share of values that is unknown.
TABLES = [
    (100_000, [10_000, 6_600], 0.0),
    (1_000_000, [100_000, 66_000], 0.0),
    (100_000, [200] * 12, 0.3),
    (100_000, [10_000] * 12, 0.3),
    (1_000_000, [200] * 12, 0.3),
    (1_000_000, [10_000] * 12, 0.3),
]


def many_levels(n_rows: int, n_levels: list[int], unknown: float) -> Dataset:
    """Two classes, which the first two columns and noise decide."""
    rng = np.random.default_rng(0)
    codes = rng.integers(n_levels, size=(n_rows, len(n_levels)))
    if not unknown:  # each level of the first column meets three of the second, so tests nest
        codes[:, 1] = (7 * codes[:, 0] + codes[:, 1] % 3) % n_levels[1]
    signal = sum(rng.normal(size=n_levels[a])[codes[:, a]] for a in (0, 1)) + rng.normal(size=n_rows)
    X = np.where(rng.random(codes.shape) < unknown, np.nan, codes)
    columns = tuple(Attribute(f"a{a}", "nominal", tuple(range(n))) for a, n in enumerate(n_levels))
    return Dataset(Schema(columns, (0, 1)), X, (signal > 0).astype(np.int32))


def measure(n_rows: int, n_levels: list[int], unknown: float) -> tuple[str, str, str]:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    data, start = many_levels(n_rows, n_levels, unknown), time.process_time()
    try:
        trees = grow_variants(data, np.ones(n_rows), TreeSettings(), [False, True])
        outcome = " / ".join(f"{tree.node_count:,}" for tree in trees)
    except InputError:
        outcome = "refused"
    except MemoryError:
        outcome = "out of memory"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return outcome, f"{peak / 1e6:,.0f}", f"{time.process_time() - start:.2f}"


def main() -> None:
    print_header("Rows", "Columns", "Most levels", "Unknown", "Nodes, grown / pruned", "Peak MB", "CPU s")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for n_rows, n_levels, unknown in TABLES:
            measured = pool.submit(measure, n_rows, n_levels, unknown).result()
            print_row(f"{n_rows:,}", str(len(n_levels)), f"{max(n_levels):,}", f"{unknown:.0%}", *measured)


if __name__ == "__main__":
    main()
