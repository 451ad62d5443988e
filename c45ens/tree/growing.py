"""Growing and pruning: the Python face of the compiled core."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.threads import CancellablePool, free_jobs
from c45ens.common.wording import quoted
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._context import Context
from c45ens.tree.editing import drop_unreachable_levels, graft
from c45ens.tree.induction._grower import TooManyFractions
from c45ens.tree.induction._worker import Worker
from c45ens.tree.induction.parallel_grower import ParallelGrower
from c45ens.tree.settings import Randomization, TreeSettings
from c45ens.tree.simd.builds import load_build, usable_builds
from c45ens.tree.tree import Tree

# A thread keeps its worker's buffers for the next tree, unless the table has more values than this.
MAX_VALUES_KEPT = 2_000_000
MIN_TASKS = 16  # a table with fewer values than this many tasks have does not repay starting threads


def load_kernels(build: str) -> object:
    """The table of kernels for one of `usable_builds()`. It also decides the build of the fast paths."""
    return load_build("c45ens.tree.split._kernels", build).KERNELS


@dataclass(frozen=True)
class FastPaths:
    """Which fast paths to take. Every choice gives the same tree, as the tests check."""

    kernels: object  # from `load_kernels`
    # split/_histogram.pxd. An attribute is counted at a node that has enough cases for its values; 0 never.
    values_per_case: float = 1
    histogram_subtraction: bool = True
    vector_partitioning: bool = True  # simd/_compress.pxd
    binary_attributes: bool = True  # fast/_binary.pyx
    screening: bool = True  # fast/_screen.pyx
    block_bounds: bool = True  # fast/_block_bounds.pxd, within screening
    bitset_weight: int = 48  # fast/_bitset.pyx takes subtrees up to this weight, which is at most 64
    unsplittable_branches: bool = True  # fast/_unsplittable.pxd
    # The pruner reuses the grower's partitions, and gives up on raising a branch as soon as that has lost.
    pruning_shortcuts: bool = True
    attribute_parallel: bool = True  # parallel/_attributes.pxd
    min_task_size: int = 30_000  # the fewest cases times attributes that are worth handing to another thread
    audit: float = 0  # for tests: raise if screening's error at any cut exceeds this share of its bound


FASTEST = FastPaths(load_kernels(usable_builds()[0]))
PLAIN = FastPaths(
    load_kernels(""),
    values_per_case=0,
    histogram_subtraction=False,
    vector_partitioning=False,
    binary_attributes=False,
    screening=False,
    block_bounds=False,
    bitset_weight=0,
    unsplittable_branches=False,
    pruning_shortcuts=False,
    attribute_parallel=False,
)
# For a trace. The paths that are off here skip or round the figures that cannot change the tree.
TRACEABLE = replace(
    FASTEST,
    binary_attributes=False,
    screening=False,
    block_bounds=False,
    bitset_weight=0,
    pruning_shortcuts=False,
)
_idle = threading.local()


class Growth(TypedDict, total=False):
    """The optional arguments of `grow`."""

    randomization: Randomization | None
    random_below_root: bool  # True by default; if not, only the root's test is drawn
    seed: int
    attributes: Ints | None  # only these may be tested
    costs: Floats | None  # for each of two classes, the cost of misclassifying one of its cases
    training_weights: Floats | None  # of the whole training set, if the tree sees only a part
    paths: FastPaths


def grow(data: Dataset, weights: Floats, settings: TreeSettings, **how: Unpack[Growth]) -> Tree:
    """The unpruned tree of the rows with positive weight. Weights count cases, and are used as given."""
    return grow_variants(data, weights, settings, (False,), **how)[0]


def grow_variants(
    data: Dataset,
    weights: Floats,
    settings: TreeSettings,
    prunings: Sequence[bool],
    jobs: int = 1,
    classes: Ints | None = None,
    **how: Unpack[Growth],
) -> list[Tree]:
    """Grow once, and return a tree for each of `prunings`: pruned or not. Quicker than `prune` after `grow`.

    A large tree takes up to `jobs` threads, which never change it. Where pruning shows the pruned tree's
    class for a row, that is written in `classes`; the other rows are left alone.
    """
    context = Context(data, weights, settings, **{"paths": FASTEST, **how})
    task_size = how.get("paths", FASTEST).min_task_size
    try:
        with _worker(data) as worker:
            if jobs > 1 and data.X.size > MIN_TASKS * task_size and free_jobs(jobs) > 1:
                with CancellablePool(jobs) as pool:
                    parallel = ParallelGrower(context, pool, task_size, data.X.shape[1])
                    grown = worker.grow(context, prunings, parallel)
            else:
                grown = worker.grow(context, prunings)
            if classes is not None and True in prunings:
                pruned_nodes = grown[prunings.index(True)][0]
                worker.write_predictions(len(pruned_nodes), classes)
    except TooManyFractions as error:
        raise _too_many_fractions(data, *error.args) from None
    trees = []
    for arrays, pruned in zip(grown, prunings, strict=True):
        tree = Tree(*arrays, data.n_classes, how.get("costs"))
        trees.append(drop_unreachable_levels(tree) if pruned else tree)
    return trees


def prune(
    tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings, *, paths: FastPaths = FASTEST
) -> Tree:
    """A copy of the tree, pruned by its estimated errors on the rows with positive weight."""
    with _worker(data) as worker:
        arrays = worker.prune(_context_of(tree, data, weights, settings, paths), tree)
    return drop_unreachable_levels(Tree(*arrays, tree.n_classes, tree.costs))


def weights_at(tree: Tree, node: int, data: Dataset, weights: Floats, settings: TreeSettings) -> Floats:
    """The weight with which each training row of an unpruned tree reaches one of its nodes."""
    context = _context_of(tree, data, weights, settings, FASTEST)
    with _worker(data) as worker:
        return worker.weights_at_end(context, tree, tree.path_to_root(node)[::-1])


def redraw(
    tree: Tree,
    node: int,
    data: Dataset,
    weights: Floats,
    settings: TreeSettings,
    randomization: Randomization,
    seed: int,
) -> tuple[Tree, Ints]:
    """An unpruned tree with one node's test drawn at random, and regrown greedily beneath it.

    Also gives each old node's index in the new tree, or -1 if it is gone.
    """
    how = Growth(randomization=randomization, random_below_root=False, seed=seed, costs=tree.costs)
    how["training_weights"] = weights
    if settings.max_depth:  # the node is a test, so at least 1 is left
        settings = settings.model_copy(update={"max_depth": settings.max_depth - int(tree.depths[node])})
    subtree = grow(data, weights_at(tree, node, data, weights, settings), settings, **how)
    return graft(tree, node, subtree)


def _too_many_fractions(data: Dataset, tested: int, size: float) -> InputError:
    attribute = data.schema.attributes[tested]
    return InputError(
        f"Column {quoted(attribute.name)} has {len(attribute.levels):,} levels, and each row where it is "
        f"unknown goes down the branch of every one. That would take {size / 1e9:,.0f} GB.",
        "Make unknown a level of its own with ",
        Option("unknown_as_level", [attribute.name]),
        ".",
    )


def _context_of(
    tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings, paths: FastPaths
) -> Context:
    if tree.n_attributes > data.X.shape[1] or tree.n_classes != data.n_classes:
        raise ValueError("the data must fit the tree")
    return Context(data, weights, settings, paths=paths, costs=tree.costs)


@contextmanager
def _worker(data: Dataset) -> Iterator[Worker]:
    """This thread's idle worker. One that raised is in no known state, and is dropped."""
    worker = vars(_idle).pop("worker", None) or Worker()
    yield worker
    if data.X.size <= MAX_VALUES_KEPT:
        _idle.worker = worker
