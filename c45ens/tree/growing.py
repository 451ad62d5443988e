"""Growing and pruning: the Python face of the compiled core."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.tree._grower import Grower
from c45ens.tree._pruner import Pruner
from c45ens.tree.editing import drop_unreachable_levels, graft, weights_at
from c45ens.tree.settings import Randomization, TreeSettings
from c45ens.tree.tree import Tree
from c45ens.tree.vectors import load_kernels, usable_builds

Worker = TypeVar("Worker", Grower, Pruner)
Result = TypeVar("Result")

# A thread keeps its workers' buffers for the next tree, unless the table is larger than this.
MOST_CELLS_KEPT = 2_000_000


@dataclass(frozen=True)
class Paths:
    """Which fast paths to take. Every choice gives the same tree, as the tests check."""

    kernels: object
    values_per_case: float = 3  # count an attribute at nodes where it has no more; 0 never counts
    pruning_shortcuts: bool = True


FASTEST = Paths(load_kernels(usable_builds()[0]))
_idle = threading.local()


def grow(
    data: Dataset,
    weights: Floats,
    settings: TreeSettings,
    *,
    randomization: Randomization | None = None,
    seed: int = 0,
    attributes: Ints | None = None,
    costs: Floats | None = None,
    whole: Floats | None = None,
    random_below_root: bool = True,
    paths: Paths = FASTEST,
) -> Tree:
    """The unpruned tree of the rows with positive weight. Weights count cases, and are used as given.

    Only `attributes` may be tested. `costs` gives, for each of two classes, the cost of misclassifying
    one of its cases. Where `weights` is only a part of the training set, `whole` is all of it.
    """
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
    arrays = _work(
        Grower,
        data,
        lambda grower: grower.grow(
            data, weights, whole, settings, randomization, random_below_root, int(seed) % 2**64,
            allowed, costs, paths,
        ),
    )  # fmt: skip
    return Tree(*arrays, data.n_classes, costs)


def prune(
    tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings, *, paths: Paths = FASTEST
) -> Tree:
    """A copy of the tree, pruned by its estimated errors on the rows with positive weight."""
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    arrays = _work(
        Pruner,
        data,
        lambda pruner: pruner.prune(tree, data, weights, settings.confidence, paths.pruning_shortcuts),
    )
    pruned = Tree(*arrays, tree.n_classes, tree.costs)
    return drop_unreachable_levels(pruned) if len(pruned.subsets) else pruned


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


def _work(kind: type[Worker], data: Dataset, job: Callable[[Worker], Result]) -> Result:
    """Run a job on this thread's idle worker. One that raised is in no known state, and is dropped."""
    workers: dict[str, Any] = _idle.__dict__
    worker: Worker = workers.pop(kind.__name__, None) or kind()
    result = job(worker)
    if data.X.size <= MOST_CELLS_KEPT:
        worker.forget()
        workers[kind.__name__] = worker
    return result
