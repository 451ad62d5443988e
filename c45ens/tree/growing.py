"""Growing and pruning: the Python face of the compiled core."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypedDict, Unpack

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.threads import CancellablePool, free_jobs
from c45ens.common.wording import quoted
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._context import Context
from c45ens.tree.editing import drop_unreachable_levels, graft
from c45ens.tree.induction._grower import TooManyFractions, Worker
from c45ens.tree.parallel.grower import ParallelGrower
from c45ens.tree.settings import Randomization, TreeSettings
from c45ens.tree.simd.builds import load_kernels, usable_builds
from c45ens.tree.tree import Tree

# A thread keeps its worker's buffers for the next tree, unless the table is larger than this.
MAX_VALUES_KEPT = 2_000_000
MIN_TASKS = 16  # a table with fewer cells than this many tasks does not repay starting threads


@dataclass(frozen=True)
class FastPaths:
    """Which fast paths to take. Every choice gives the same tree, as the tests check."""

    kernels: object
    min_task_size: int = 30_000  # the fewest cases times attributes that are worth handing to another thread
    values_per_case: float = 1  # count an attribute at nodes where it has no more; 0 never counts
    screening: bool = True
    pruning_shortcuts: bool = True
    bitset_weight: int = 48  # a subtree of no more whole weight is grown as bit masks; at most 64
    vector_partitioning: bool = True
    binary_attributes: bool = True
    block_bounds: bool = True
    audit: float = 0  # for tests: raise if screening's error at any cut exceeds this share of its bound


FASTEST = FastPaths(load_kernels(usable_builds()[0]))
_idle = threading.local()


class Growth(TypedDict, total=False):
    randomization: Randomization | None
    random_below_root: bool  # True by default
    seed: int
    attributes: Ints | None  # only these may be tested
    costs: Floats | None  # for each of two classes, the cost of misclassifying one of its cases
    whole: Floats | None  # the weights of the whole training set, if the tree sees only a part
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
    """Grow once, and return the tree pruned or not for each side. Quicker than `prune` after `grow`.

    A large tree takes up to `jobs` threads, which never change it. Where pruning shows the pruned tree's
    class for a row, that is written in `classes`; the other rows are left alone.
    """
    context = Context(data, weights, settings, **{"paths": FASTEST, **how})
    cells = how.get("paths", FASTEST).min_task_size
    try:
        with _worker(data) as worker:
            if jobs > 1 and data.X.size > MIN_TASKS * cells and free_jobs(jobs) > 1:
                with CancellablePool(jobs) as pool:
                    grown = worker.grow(
                        context, prunings, ParallelGrower(context, pool, cells, data.X.shape[1])
                    )
            else:
                grown = worker.grow(context, prunings)
            if classes is not None and True in prunings:
                worker.write_predictions(len(grown[prunings.index(True)][0]), classes)
    except TooManyFractions as error:
        raise _too_many_fractions(data, *error.args) from None
    trees = [Tree(*arrays, data.n_classes, how.get("costs")) for arrays in grown]
    return [
        drop_unreachable_levels(tree) if side else tree for tree, side in zip(trees, prunings, strict=True)
    ]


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
    how["whole"] = weights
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
