"""What each fast path of the core is worth: the time without it, over the time with it."""

from dataclasses import replace

import numpy as np

from benchmarks import inputs
from benchmarks.timing import best_time, print_header, print_row
from c45ens.datasets.dataset import Dataset
from c45ens.estimators.validation import as_table, training_data
from c45ens.tree import TreeSettings, grow_variants
from c45ens.tree.growing import FASTEST, FastPaths
from c45ens.tree.simd.builds import load_kernels, usable_builds

WITHOUT = {
    "no counting": replace(FASTEST, values_per_case=0),
    "no switch to lists": replace(FASTEST, values_per_case=np.inf),
    "no screening": replace(FASTEST, screening=False),
    "no block bounds": replace(FASTEST, block_bounds=False),
    "no bitset subtrees": replace(FASTEST, bitset_weight=0),
    "no vector partitioner": replace(FASTEST, vector_partitioning=False),
    "no two-valued columns": replace(FASTEST, binary_attributes=False),
    "no pruning shortcuts": replace(FASTEST, pruning_shortcuts=False),
    **{
        f"{build.removeprefix('_kernels').strip('_') or 'baseline'} kernels": replace(
            FASTEST, kernels=load_kernels(build)
        )
        for build in usable_builds()[1:]
    },
}


def seconds(data: Dataset, paths: FastPaths) -> float:
    weights, settings = np.ones(len(data)), TreeSettings()
    return best_time(lambda: grow_variants(data, weights, settings, [True], paths=paths), 0.06)


def main() -> None:
    print_header("input", *WITHOUT)
    for table in map(inputs.load, inputs.TUNED):
        data = training_data(as_table(table.frame), table.y)[0]
        fastest = seconds(data, FASTEST)
        print_row(table.name, *(f"{seconds(data, paths) / fastest:.2f}x" for paths in WITHOUT.values()))


if __name__ == "__main__":
    main()
