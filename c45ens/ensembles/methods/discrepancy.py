"""Limited-discrepancy randomization: each member departs from C4.5's greedy choice at only a few nodes.

Dietterich (2000) proposes it, after the limited discrepancy search of Harvey and Ginsberg (1995). The details
are ours: see docs/methods.md.
"""

from collections.abc import Callable

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Ints
from c45ens.ensembles._draws import derive
from c45ens.ensembles.assembly import concurrent
from c45ens.ensembles.committee import Committee
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.variation import RandomizationOptions
from c45ens.ensembles.task import Grown, Task
from c45ens.tree import Tree, grow, prune, redraw

# The inner cross-validation. Its ensembles have a size of their own, so that the limit chosen, and so
# each member, does not depend on how many members are asked for.
LIMITS_TRIED = (1, 2, 4, 8)
INNER_FOLDS = 3
INNER_SIZE = 17
INNER_KEY = 2**41  # members use the keys from 0 up


class DiscrepancyOptions(RandomizationOptions):
    discrepancies: int | None = Field(
        default=None,
        ge=0,
        le=10**6,
        description="The most random tests in a tree; by default cross-validated.",
    )


def limited_discrepancy(task: Task, options: DiscrepancyOptions) -> Callable[[int], Grown]:
    limit = _cross_validate(task, options) if options.discrepancies is None else options.discrepancies
    task.record["discrepancies"] = limit
    greedy = grow(task.data, task.weights, task.settings)
    return lambda t: task.finish(with_discrepancies(task, greedy, options, t, _budget(t, limit)))


def _budget(t: int, limit: int) -> int:
    """How many tests member t redraws: 0 for the first, and then 1 to `limit` in a cycle."""
    if t == 0 or limit == 0:
        return 0
    return (t - 1) % limit + 1


def with_discrepancies(task: Task, tree: Tree, options: RandomizationOptions, t: int, budget: int) -> Tree:
    """Member t: `tree` with up to `budget` of its tests redrawn, never one above another redrawn before."""
    stream = derive(task.seed, t)  # each step takes two keys: one for the node, and one for its new test
    closed: Ints = np.empty(0, dtype=np.intp)  # the redrawn nodes and all above them
    for step in range(budget):
        is_open = tree.nodes["attribute"] >= 0
        is_open[closed] = False
        (candidates,) = is_open.nonzero()
        if not len(candidates):
            break
        node = int(candidates[derive(stream, 2 * step) % len(candidates)])
        path = tree.path_to_root(node) if step + 1 < budget else []  # the last step need close nothing
        tree, moved = redraw(
            tree, node, task.data, task.weights, task.settings, options, derive(stream, 2 * step + 1)
        )
        # `moved` gives each old node's number in the new tree, or -1 if it is gone.
        closed = moved[list({*closed.tolist(), *path})]
        closed = closed[closed >= 0]
    return tree


def _cross_validate(task: Task, options: RandomizationOptions) -> int:
    """The smallest limit with the fewest errors. Pruned trees decide, so one limit serves both prunings."""
    if task.n_units < INNER_FOLDS:
        return LIMITS_TRIED[0]
    # For each limit, the number and budget of each member. A member that limits share is grown only once.
    plans = [[(t, _budget(t, limit)) for t in range(INNER_SIZE)] for limit in LIMITS_TRIED]

    def classify(inner: Task, rows: Ints) -> Ints:
        """Rows x limits."""
        greedy = grow(inner.data, inner.weights, inner.settings)
        trees = {
            key: prune(
                with_discrepancies(inner, greedy, options, *key), inner.data, inner.weights, inner.settings
            )
            for key in set().union(*plans)
        }
        votes = np.ones(INNER_SIZE)
        committees = [Committee([trees[key] for key in plan], votes, inner.class_weights) for plan in plans]
        return np.column_stack([committee.predict(task.data.X, rows) for committee in committees])

    _, y, cases, predicted = task.cross_validate(INNER_KEY, INNER_FOLDS, classify)
    errors = ((predicted != y[:, None]) * cases[:, None]).sum(axis=0)
    return LIMITS_TRIED[int(errors.argmin())]


LIMITED_DISCREPANCY = Method(
    "limited-discrepancy",
    "Limited discrepancy",
    "Each tree has only a few random tests.",
    concurrent(limited_discrepancy),
    DiscrepancyOptions,
    default_size=200,
)
