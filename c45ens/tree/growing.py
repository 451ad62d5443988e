"""Growing and pruning: the Python face of the compiled core."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._grower import Grower
from c45ens.tree.core._pruner import Pruner
from c45ens.tree.editing import drop_unreachable_levels, graft, weights_at
from c45ens.tree.settings import Randomization, TreeSettings
from c45ens.tree.split.vectors import load_kernels, usable_builds
from c45ens.tree.tree import Tree

Worker = TypeVar("Worker", Grower, Pruner)

# A thread keeps its workers' buffers for the next tree, unless the table is larger than this.
MOST_CELLS_KEPT = 2_000_000


@dataclass(frozen=True)
class Paths:
    """Which fast paths to take. Every choice gives the same tree, as the tests check."""

    kernels: object
    values_per_case: float = 2.5  # count an attribute at nodes where it has no more; 0 never counts
    screening: bool = True
    pruning_shortcuts: bool = True


FASTEST = Paths(load_kernels(usable_builds()[0]))
_idle = threading.local()


class Growth(TypedDict, total=False):
    randomization: Randomization | None
    random_below_root: bool  # True by default
    seed: int
    attributes: Ints | None  # only these may be tested
    costs: Floats | None  # for each of two classes, the cost of misclassifying one of its cases
    whole: Floats | None  # the weights of the whole training set, if the tree sees only a part
    paths: Paths


def grow(data: Dataset, weights: Floats, settings: TreeSettings, **how: Unpack[Growth]) -> Tree:
    """The unpruned tree of the rows with positive weight. Weights count cases, and are used as given."""
    return grow_sides(data, weights, settings, (False,), **how)[0]


def grow_sides(
    data: Dataset, weights: Floats, settings: TreeSettings, sides: Sequence[bool], **how: Unpack[Growth]
) -> list[Tree]:
    """Grow once, and return the tree pruned or not for each side. Quicker than `prune` after `grow`."""
    whole, attributes, costs = how.get("whole"), how.get("attributes"), how.get("costs")
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    whole = weights if whole is None else np.ascontiguousarray(whole, dtype=np.float64)
    allowed = None
    if attributes is not None:
        allowed = np.zeros(data.X.shape[1], dtype=np.int8)
        allowed[attributes] = True
    if costs is not None:
        costs = np.ascontiguousarray(costs, dtype=np.float64)
        if not len(costs) == data.n_classes == 2:
            raise ValueError("costs need two classes")
    draw = how.get("randomization"), how.get("random_below_root", True), int(how.get("seed", 0)) % 2**64
    with _worker(Grower, data) as grower:
        grown = grower.grow(
            data, weights, whole, settings, *draw, allowed, costs, sides, how.get("paths", FASTEST)
        )
    trees = [Tree(*arrays, data.n_classes, costs) for arrays in grown]
    return [drop_unreachable_levels(tree) if side else tree for tree, side in zip(trees, sides, strict=True)]


def prune(
    tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings, *, paths: Paths = FASTEST
) -> Tree:
    """A copy of the tree, pruned by its estimated errors on the rows with positive weight."""
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    with _worker(Pruner, data) as pruner:
        arrays = pruner.prune(tree, data, weights, settings, paths)
    return drop_unreachable_levels(Tree(*arrays, tree.n_classes, tree.costs))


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
    subtree = grow(
        data,
        weights_at(tree, node, data.X, weights),
        settings,
        randomization=randomization,
        random_below_root=False,
        seed=seed,
        costs=tree.costs,
        whole=weights,
    )
    return graft(tree, node, subtree)


@contextmanager
def _worker(kind: type[Worker], data: Dataset) -> Iterator[Worker]:
    """This thread's idle worker. One that raised is in no known state, and is dropped."""
    workers: dict[str, Any] = _idle.__dict__
    worker: Worker = workers.pop(kind.__name__, None) or kind()
    yield worker
    if data.X.size <= MOST_CELLS_KEPT:
        worker.forget()
        workers[kind.__name__] = worker
