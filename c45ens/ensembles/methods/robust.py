"""One method for any noise level: out-of-bag votes judge the labels, and trusted hard cases gain weight.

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
from c45ens.ensembles.assembly import sequential, standalone
from c45ens.ensembles.calibration import DECIMALS, FACTORS, CalibratedCommittee, Calibrator, fit_calibrator
from c45ens.ensembles.classifier import Classifier, normalized
from c45ens.ensembles.committee import Committee, OutOfBagVotes
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.methods.suspects import SUSPECTS, VERDICTS, find_suspects
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.task import Member, Task
from c45ens.tree import Randomization, Tree, TreeSettings

BLOCK = 10  # trees between one update of the emphasis and the next
PLAIN_TREES = 20  # these draw their samples evenly: too few trees have voted to steer by
PARTS = 4  # each later tree is kept from one part of the rows, in turn
# C4.5 drops a test that changes a rate but not the class, so every so many trees draw all classes equally.
BALANCED_EVERY = 3
PARTS_KEY = 2**41  # members use the keys from 0 up
NARROW, WIDE = Randomization(pool=3), Randomization(pool=20)  # the trees take these in turn
SHARE_OF_ATTRIBUTES, MIN_ATTRIBUTES = 0.75, 6  # that one tree may test
MANY_LEVELS = 12  # an attribute with more is offered to fewer trees
REGIONS = TreeSettings(min_cases=10)  # a smaller leaf could not show a floor
SHARPNESS = 2.5  # a vote of randomized trees understates its certainty, so it is raised to this power
# Even a row that all trees get right keeps this emphasis, and this much more per unit of the noise rate.
MIN_EMPHASIS, EMPHASIS_PER_NOISE = 0.05, 6


def robust(task: Task, options: EnsembleOptions) -> Classifier:
    """Grow the trees, list the suspect labels, and calibrate, unless the user has chosen another combiner."""
    emphases: list[Emphasis] = []  # `members` leaves its one here, for the out-of-bag votes

    def members(training: Task, _: EnsembleOptions) -> Iterator[Member]:
        emphases.append(Emphasis(training))  # some options hold rows out, so this may not be `task`
        return _members(training, emphases[0])

    own = options.combiner == "own"
    averaged = options.model_copy(update={"combiner": "distribution"}) if own else options
    (committee,) = sequential(members)(task, averaged, task.prunings)
    assert isinstance(committee, Committee)
    calibrator = _conclude(emphases[0], task)
    if calibrator is None or not own:
        return committee
    factors = np.ones(task.data.n_classes) if task.class_factors is None else task.class_factors
    factors = np.clip(factors[task.class_weights > 0], *FACTORS)
    return CalibratedCommittee(committee, calibrator, factors)


def _conclude(emphasis: "Emphasis", task: Task) -> Calibrator | None:
    """Record the suspects, and return the calibration; None if there are too few votes for either."""
    judged, known = emphasis.votes.has_votes, task.class_weights > 0
    task.record.update({SUSPECTS: [], VERDICTS: {"label": [], "suggested": [], "score": []}})
    if task.size < PLAIN_TREES or not judged.any():
        return None
    shares = normalized(emphasis.votes.scores.T[known][:, judged].T)  # judged rows x known classes
    y = (known.cumsum() - 1)[emphasis.task.y[judged]]  # numbered among the known classes
    weights = emphasis.task.plain.cases[judged]
    weights = weights / weights.mean()
    calibrator = fit_calibrator(shares, y, weights)
    found = find_suspects(shares, y, weights, calibrator)
    rows = emphasis.task.rows[judged][found.places]
    verdicts = {
        "label": task.data.y[rows].tolist(),
        "suggested": np.flatnonzero(known)[found.suggested].tolist(),
        "score": found.scores.round(4).tolist(),
    }
    task.record.update({SUSPECTS: rows.tolist(), VERDICTS: verdicts, "noise_estimate": round(found.noise, 4)})
    evidence = 0.0
    if calibrator.floor:
        evidence = _evidence_of_noise(emphasis.task.plain, judged, calibrator.clean(shares))
    return replace(calibrator, floor=round(calibrator.floor * (1 - evidence / 2), DECIMALS))


def _evidence_of_noise(task: Task, judged: Bools, proba: Floats) -> float:
    """From 0 to 1, how much a floor under every class looks like wrong labels rather than real risk.

    Groups with rates of 5% and 30% leave a floor too, but no second class is all but certain anywhere. So do
    groups of 20% and 80%, but one floor under many separate regions is no coincidence. Even then the labels
    prove nothing, so at most half of the floor goes.
    """
    if proba.shape[1] < 2:
        return 0.0
    few = math.ceil(math.sqrt(len(proba)) / 4)
    highest = np.partition(proba, -few, axis=0)[-few:].mean(axis=0)  # per class, over its few surest rows
    second_surest = np.sort(highest)[-2]
    if second_surest <= 0.5:
        return 0.0
    # The regions are the leaves of a tree that learns each row's likeliest class.
    rows, likeliest = task.rows[judged], np.zeros(len(task.data), dtype=np.int32)
    likeliest[rows] = proba.argmax(axis=1)
    task = replace(task.only(rows), data=task.data.relabel(likeliest), settings=REGIONS, prunings=(True,))
    # Each sign rises from 0 to 1: as that probability goes from 0.5 to 0.8, and the regions from 2 to 5.
    signs = [(second_surest - 0.5) / 0.3, (task.tree().leaf_count - 2) / 3]
    return float(np.clip(signs, 0, 1).prod())


def _members(task: Task, emphasis: "Emphasis") -> Iterator[Member]:
    """The trees of a block share one emphasis, so they can grow on several threads."""
    sampler = Sampler(task)
    for start in range(0, task.size, BLOCK):
        if start >= PLAIN_TREES:
            emphasis.update(even_samples=start == PLAIN_TREES)
        grow = partial(sampler.member, emphasis.weights if start >= PLAIN_TREES else None)
        grown = list(thread_map(grow, range(start, min(start + BLOCK, task.size)), task.jobs))
        for tree, out_of_bag, proba in grown:
            emphasis.votes.add(out_of_bag, proba)
            yield Member(tree)


class Sampler:
    """Grows each tree on its own sample of the rows and the attributes."""

    def __init__(self, task: Task) -> None:
        self.task = task
        # One draw per row, however heavy the rows are: else no sample would leave any out.
        self.mean_weight = task.plain.total / len(task.rows)
        self.rescaled = replace(task, weights=task.weights / self.mean_weight)
        self.chances = attribute_chances(task.plain)
        self.withholds_attributes = bool((self.chances < 1).any())

    def member(self, emphasis: Floats | None, key: int) -> tuple[Tree, Ints, Floats]:
        """A tree, the places in `task.rows` on which it may vote, and its class shares for those."""
        task, seed = self.task, derive(self.task.seed, key)
        out_of_bag: Ints
        if emphasis is None:
            sample = self.rescaled.sample(key)
            out_of_bag = np.flatnonzero(sample.take(task.rows) == 0)
        else:
            # Not all that the sample leaves out: the label would then decide which trees vote on a row.
            size = len(task.rows) // PARTS
            turn, part = divmod(key, PARTS)
            out_of_bag = task.shuffled(PARTS_KEY + turn, len(task.rows))[part * size : (part + 1) * size]
            cases, chances = task.cases * emphasis, np.zeros(len(task.data))
            if key % BALANCED_EVERY == 0:
                cases /= np.bincount(task.y, cases).take(task.y)
            cases[out_of_bag] = 0
            chances[task.rows] = cases
            sample = self.rescaled.sample(key, chances)
        tree = task.tree(
            sample * self.mean_weight,
            randomization=WIDE if key % 2 else NARROW,
            seed=derive(seed, 1),
            attributes=self.attributes(seed),
        )
        return tree, out_of_bag, tree.predict_proba(task.data.X, task.rows.take(out_of_bag))

    def attributes(self, seed: int) -> Ints:
        """Those that the tree with this seed may test."""
        allowed = self.task.attributes
        if self.withholds_attributes:
            allowed = allowed[self.chances > derive(seed, 2) / 2**63]  # a uniform draw from 0 to 1
        n_seen = max(math.ceil(SHARE_OF_ATTRIBUTES * len(allowed)), MIN_ATTRIBUTES)
        return allowed.take(permutation(derive(seed, 0), len(allowed))[:n_seen])


def attribute_chances(task: Task) -> Floats:
    """For each of `task.attributes`, the share of the trees that may consider it.

    A test of many levels looks good by chance alone. So such an attribute gets the share of its chi-squared
    with the class that chance does not explain, at two standard deviations.
    """
    chances, n_levels = np.ones(len(task.attributes)), task.data.schema.n_levels[task.attributes]
    for at in np.flatnonzero(n_levels > MANY_LEVELS):
        values = task.data.X[task.rows, task.attributes[at]]
        known = ~np.isnan(values)
        levels, y = values[known].astype(np.intp), task.y[known]
        by_level, by_class = np.bincount(levels), np.bincount(y)
        if np.count_nonzero(by_level) > MANY_LEVELS:
            pairs, counts = np.unique(levels * len(by_class) + y, return_counts=True)
            expected = by_level[pairs // len(by_class)] * by_class[pairs % len(by_class)] / len(y)
            chi_squared = (counts**2 / expected).sum() - len(y)
            freedom = (np.count_nonzero(by_level) - 1) * (np.count_nonzero(by_class) - 1)
            chances[at] = max(1 - (freedom + 2 * math.sqrt(2 * freedom)) / max(chi_squared, 1e-9), 0)
    return chances


class Emphasis:
    """How often to draw each row, judged by its out-of-bag votes. Its arrays follow `task.rows`."""

    def __init__(self, task: Task) -> None:
        self.task = task
        # Each class's scores lie together in memory, which makes sums over the classes quick.
        self.votes = OutOfBagVotes(np.zeros((task.data.n_classes, len(task.rows))).T)
        self.noise_rate = 0.0  # the estimated share of wrong labels
        self.weights: Floats = np.ones(len(task.rows))  # the relative chance of being drawn

    def update(self, *, even_samples: bool) -> None:
        """Set `weights` from the votes so far. `even_samples` says that no tree has had any emphasis."""
        y, votes = self.task.y, self.votes.scores.T
        labels = (y, np.arange(len(y)))  # indexes each row's own label in an array of classes x rows
        n_votes, class_sizes = votes.sum(axis=0), np.bincount(y)
        shares = votes / np.maximum(n_votes, 1)
        own = shares[labels]
        shares[labels] = 0
        runner_up = shares.max(axis=0)
        if even_samples:  # emphasis makes the later trees less sure
            judged = n_votes > 0
            self.noise_rate = surest_error(np.maximum(own, runner_up)[judged], (own < runner_up)[judged])

        # `belief` is the chance, from the smoothed votes alone, that a row's true class is its label.
        support = votes + 1
        support[labels] += n_votes / (2 * class_sizes[y])  # trees that hardly know a class cannot vote for it
        support **= SHARPNESS
        belief = support[labels] / support.sum(axis=0)
        # Bayes' rule then gives the trust in the label, if noise picks evenly among the other classes.
        right = belief * (1 - self.noise_rate)
        wrong = (1 - belief) * self.noise_rate / max(int(np.count_nonzero(class_sizes)) - 1, 1)
        trust, margin = right / (right + wrong), own - runner_up
        # A low margin earns weight, as in boosting; noise evens the weights out, which leads back to bagging.
        self.weights = trust * (MIN_EMPHASIS + EMPHASIS_PER_NOISE * self.noise_rate + (1 - margin) ** 2)


def surest_error(certainty: Floats, outvoted: Bools) -> float:
    """The share of outvoted labels where the vote is surest, since there it is the label that errs."""
    n = len(certainty)
    if n == 0:
        return 0.0
    place = n - math.ceil(min(n / 2, 10 * math.sqrt(n)))
    surest = outvoted[certainty >= np.partition(certainty, place)[place]]
    return (int(surest.sum()) + 0.5) / (len(surest) + 1)


ROBUST = Method(
    "robust",
    "Robust C4.5",
    "Finds suspect labels, attends to the other hard cases, and calibrates its probabilities.",
    standalone(robust),
    EnsembleOptions,
    default_size=150,
    revision=1,
)
