"""One method for any noise level: bagged trees judge the labels, and only trusted hard cases gain weight.

docs/robust.md gives the reasons for each step.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.threads import thread_map
from c45ens.ensembles._draws import derive, permutation
from c45ens.ensembles.assembly import sequential
from c45ens.ensembles.classifier import normalized
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.boosting import HALF
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import LIGHTEST, Member, Task
from c45ens.tree import Randomization, Tree

BLOCK = 10  # trees between one verdict on the labels and the next
PLAIN_BLOCKS = 3  # these draw their samples evenly: too few trees have voted to steer by
BAGGED_BLOCKS = 6  # after these, boosted and bagged blocks take turns
NARROW, WIDE = Randomization(pool=3), Randomization(pool=20)
SHARE_OF_ATTRIBUTES, FEWEST_ATTRIBUTES = 0.75, 6
SHARPNESS = 2.5  # a vote of randomized trees understates its certainty, so it is raised to this power


def robust(task: Task, options: EnsembleOptions) -> Iterator[Member]:
    jury, booster = Jury(task), Booster(task)
    # One draw per row, however heavy the rows are: else no sample would leave any out.
    urn = replace(task, weights=task.weights * (len(task.rows) / task.total))
    _ = task.data.ranks  # ranked here, or each thread would do it
    for block, start in enumerate(range(0, task.size, BLOCK)):
        keys = range(start, min(start + BLOCK, task.size))
        if block >= BAGGED_BLOCKS and block % 2 == 0:
            yield from (Member(booster.next_tree(key, jury.suspected)) for key in keys)
            continue
        chances = None if block < PLAIN_BLOCKS else _spread(task, task.cases * jury.emphasis)
        trees = []
        for tree, unseen, proba in thread_map(partial(_bagged, task, urn, chances), keys, task.jobs):
            jury.votes[unseen] += proba
            trees.append(tree)
        jury.deliberate(even_samples=chances is None)
        task.record.update(suspects=jury.suspects().tolist(), noise_estimate=jury.noise)
        yield from map(Member, trees)


class Jury:
    """Judges each training label by the trees that did not see it. Its arrays follow `task.rows`."""

    def __init__(self, task: Task) -> None:
        n = len(task.rows)
        self.task = task
        self.votes = np.zeros((n, task.data.n_classes))
        self.noise = 0.0
        self.trust: Floats = np.ones(n)  # the chance that the label is right
        self.emphasis: Floats = np.ones(n)  # the relative chance of being drawn for the next sample
        self.suspected: Bools = np.zeros(n, dtype=bool)

    def deliberate(self, *, even_samples: bool) -> None:
        y = self.task.y
        labels, n_votes, class_sizes = (np.arange(len(y)), y), self.votes.sum(axis=1), np.bincount(y)
        shares = normalized(self.votes)
        own = shares[labels]
        shares[labels] = 0
        rival = shares.max(axis=1)
        outvoted, judged = own < rival, n_votes > 0
        if even_samples:  # later, a row's label decides which trees vote on it, and so how sure they are
            self.noise = noise_rate(np.maximum(own, rival)[judged], outvoted[judged])

        support = self.votes + 1
        support[labels] += n_votes / (2 * class_sizes[y])  # trees that hardly know a class cannot vote for it
        belief = normalized(support**SHARPNESS)[labels]
        right = belief * (1 - self.noise)
        wrong = (1 - belief) * self.noise / max(int(np.count_nonzero(class_sizes)) - 1, 1)
        self.trust = right / (right + wrong)
        self.suspected = outvoted & (self.trust < 0.5)
        # A low margin earns weight, as in boosting; noise raises the floor, which leads back to bagging.
        self.emphasis = self.trust * (0.2 + 6 * self.noise + (1 - (own - rival)) ** 2)

    def suspects(self) -> Ints:
        """The rows whose label is more likely wrong than right, the least trusted first."""
        rows: Ints = self.task.rows[self.suspected][self.trust[self.suspected].argsort(kind="stable")]
        return rows


def noise_rate(certainty: Floats, outvoted: Bools) -> float:
    """The share of outvoted labels where the vote is surest, since there it is the label that errs."""
    n = len(certainty)
    if n == 0:
        return 0.0
    place = n - math.ceil(min(n / 2, 10 * math.sqrt(n)))
    surest = outvoted[certainty >= np.partition(certainty, place)[place]]
    return (int(surest.sum()) + 0.5) / (len(surest) + 1)


class Booster:
    """AdaBoost.M1's reweighting of the cases that are not suspected. Where that stops, this starts afresh."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.cases = task.cases  # the next round's weights for `task.rows`

    def next_tree(self, key: int, suspected: Bools) -> Tree:
        task = self.task
        trusted = ~suspected | suspected.all()
        total = float(task.cases[trusted].sum())
        cases = np.maximum(self.cases * (total / self.cases[trusted].sum()), LIGHTEST) * trusted
        tree = _tree(task, key, _spread(task, cases), NARROW)
        missed = tree.predict(task.data.X, task.rows) != task.y
        error = float((cases * missed).sum()) / total
        if 0 < error < HALF:
            self.cases = np.where(trusted, cases / np.where(missed, 2 * error, 2 * (1 - error)), task.cases)
        else:
            self.cases = task.sample(key)[task.rows] + LIGHTEST
        return tree


def _bagged(task: Task, urn: Task, chances: Floats | None, key: int) -> tuple[Tree, Ints, Floats]:
    """A tree on a sample, the places in `task.rows` that it left out, and its class shares for those."""
    weights = urn.sample(key, chances) * (task.total / len(task.rows))
    tree = _tree(task, key, weights, WIDE if key % 2 else NARROW)
    unseen = np.flatnonzero(weights[task.rows] == 0)
    return tree, unseen, tree.predict_proba(task.data.X, task.rows[unseen])


def _tree(task: Task, key: int, weights: Floats, draw: Randomization) -> Tree:
    """A randomized tree on most of the attributes."""
    n, seed = len(task.attributes), derive(task.seed, key)
    n_seen = max(math.ceil(SHARE_OF_ATTRIBUTES * n), FEWEST_ATTRIBUTES)
    seen = task.attributes[permutation(derive(seed, 0), n)[:n_seen]]
    return task.tree(weights, randomization=draw, seed=derive(seed, 1), attributes=seen)


def _spread(task: Task, cases: Floats) -> Floats:
    """Weights for `task.rows` as weights for all the rows of the data."""
    weights = np.zeros(len(task.data))
    weights[task.rows] = cases
    return weights


ROBUST = Method(
    "robust",
    "Robust C4.5",
    "Finds suspect labels, and boosts on the others.",
    sequential(robust),
    EnsembleOptions,
    200,
)
