"""Why a tree has its tests: what the core's splitter and pruner work out, as they do it."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from c45ens.common.arrays import Floats
from c45ens.datasets.dataset import Dataset
from c45ens.tree.core._context import Context
from c45ens.tree.growing import TRACEABLE, weights_at
from c45ens.tree.induction._worker import Worker
from c45ens.tree.settings import TreeSettings
from c45ens.tree.tree import Tree


class TakenBranch(NamedTuple):
    attribute: int
    threshold: float  # NaN unless the test is numeric
    side: int  # of the threshold: 1 is above
    levels: list[int]


class TracedScore(NamedTuple):
    """An attribute's best test at a node. The figures are NaN if it has none."""

    attribute: int
    threshold: float
    groups: list[list[int]] | None  # the levels of each branch of a subset test
    gain: float  # before the penalty
    penalty: float
    split_info: float
    usable: bool
    in_mean: bool  # a usable attribute with very many levels is not
    eligible: bool  # it is usable, and clears the mean gain where that is asked


class Choice(NamedTuple):
    node: int
    path: list[TakenBranch]
    scores: list[TracedScore]  # none if the node is pure, or too light for a test
    mean_gain: float
    chosen: int | None  # the attribute; the node is a leaf all the same if its subtree saved no error


class Decision(NamedTuple):
    """The pruner's, on a test whose branches it has pruned. The errors are estimates."""

    path: list[TakenBranch]
    attribute: int
    label: int
    weight: float
    largest: TakenBranch | None  # what could be raised; None if that is a leaf
    action: Literal["keep", "leaf", "raise"]
    as_test: float
    as_leaf: float
    as_raised: float


def choices(
    tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings, depth: int
) -> Iterator[Choice]:
    """For each node with cases in the top `depth` levels of the unpruned `tree`, depth first."""
    reports: list[tuple[Any, ...]] = []
    worker = Worker(trace_callback=lambda *report: reports.append(report))
    pending: list[tuple[int, list[TakenBranch]]] = [(0, [])]
    while pending:
        node, path = pending.pop()
        # A traced worker reports only its root, so each node in turn is made the root of a tree.
        cases = weights_at(tree, node, data, weights, settings)
        context = Context(data, cases, settings, paths=TRACEABLE, costs=tree.costs, training_weights=weights)
        worker.grow(context, [])
        mean, scores, chosen = reports.pop() if reports else (0.0, [], None)
        yield Choice(node, path, [TracedScore(*fields) for fields in scores], mean, chosen)
        if len(path) + 1 < min(depth, settings.max_depth or depth):
            pending += [(child, [*path, branch]) for child, branch in _branches(tree, node, data)][::-1]


def _branches(tree: Tree, node: int, data: Dataset) -> Iterator[tuple[int, TakenBranch]]:
    attribute, threshold = tree.nodes[["attribute", "threshold"]][node].tolist()
    levels = tree.branch_levels(node) if data.schema.n_levels[attribute] else [[], []]
    for side, child in enumerate(tree.children(node)):
        if tree.nodes["weight"][child] > 0:
            yield child, TakenBranch(attribute, threshold, side, levels[side])


def decisions(tree: Tree, data: Dataset, weights: Floats, settings: TreeSettings) -> list[Decision]:
    """All that are taken in pruning `tree`, in order. A branch that is raised is pruned again."""
    taken = []

    def record(
        path: list[Any], attribute: int, label: int, weight: float, largest: Any, *outcome: Any
    ) -> None:
        branches = [TakenBranch(*branch) for branch in path]
        raised = None if largest is None else TakenBranch(*largest)
        taken.append(Decision(branches, attribute, label, weight, raised, *outcome))

    context = Context(data, weights, settings, paths=TRACEABLE, costs=tree.costs)
    Worker(trace_callback=record).prune(context, tree)
    return taken
