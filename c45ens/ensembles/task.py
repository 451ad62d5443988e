"""What a method is asked to learn from: the training cases, the tree settings and a seed."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError, Message
from c45ens.common.threads import free_jobs, thread_map
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.weights import LIGHTEST as LIGHTEST
from c45ens.datasets.weights import check_weights
from c45ens.ensembles._draws import derive, draw_by_weight, draw_evenly, permutation
from c45ens.ensembles._tallies import weigh_errors
from c45ens.tree import Growth, Tree, TreeSettings, grow_variants, prune

MOST_CASES = 1e15  # float64 still counts exactly here, and sums are far from overflow
FEWEST_CASES = 2  # a smaller total is no count of cases: it could not even be split
ROWS_PER_THREAD = 20_000  # to classify with one tree; fewer do not repay starting it


def as_cases(weights: Floats, n_rows: int) -> Floats:
    """Check `weights` and bring them to the scale on which C4.5 reads them as numbers of cases."""
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise InputError(f"There are {weights.size:,} weights for {n_rows:,} rows.", "Give one per row.")
    heaviest = check_weights(weights)
    if heaviest * n_rows < MOST_CASES / 2 and weights.sum() > 2 * FEWEST_CASES:
        return weights
    shares = weights / heaviest
    n_cases, share = np.count_nonzero(weights != 0), float(shares.sum())
    total = share * heaviest
    if FEWEST_CASES <= total <= MOST_CASES:
        return weights
    scaled = shares * ((n_cases if total < FEWEST_CASES else MOST_CASES) / share)
    return np.where(weights > 0, np.maximum(scaled, LIGHTEST), 0.0)


def by_class(y: Ints, order: Ints) -> Ints:
    """`order`, a list of positions in `y`, grouped by class and otherwise unchanged."""
    classes = y.take(order).astype(np.uint16)  # 16 bits get a radix sort
    return order.take(classes.argsort(kind="stable"))


def as_seed(seed: int) -> int:
    return int(seed) % 2**64


class Member(NamedTuple):
    tree: Tree
    vote: float = 1.0
    out_of_bag_error: float | None = (
        None  # on training cases that it did not learn from, if an option needs it
    )


class Grown(NamedTuple):
    trees: list[Tree]  # one per side
    weights: Floats  # that they learnt from


class InnerFold(NamedTuple):
    """One fold of a cross-validation inside a task's training rows."""

    training: "Task"  # on the rows of the other folds, with a random stream of its own
    held_out: Bools  # for each of the whole task's `rows`, whether it is in this fold
    rows: Ints  # those rows, as positions in `data`


@dataclass(frozen=True, eq=False)
class Task:
    """Methods reach the training cases through `rows`, `y` and `cases`, and so never see a test label."""

    data: Dataset
    weights: Floats  # one per row of data; 0 marks a row that is not for training
    settings: TreeSettings
    seed: int
    size: int = 1
    prunings: tuple[bool, ...] = (True,)  # for each classifier wanted, whether its trees are pruned
    jobs: int = 1
    watch: Bools | None = None  # boosting records the share of weight on these rows
    class_factors: Floats | None = (
        None  # set by `with_class_factors`: in `weights`, but kept out of every draw
    )
    record: dict[str, Any] = field(default_factory=dict, init=False)  # ends up in Classifier.record
    notices: list[Message] = field(default_factory=list, init=False)  # end up in Classifier.notices

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.weights != 0)  # several times quicker on truth values than on floats

    @cached_property
    def y(self) -> Ints:
        return self.data.y[self.rows].astype(np.int32, copy=False)

    @cached_property
    def cases(self) -> Floats:
        """The weights of `rows`."""
        return self.weights[self.rows]

    @cached_property
    def total(self) -> float:
        return float(self.cases.sum())

    @cached_property
    def class_weights(self) -> Floats:
        return np.asarray(np.bincount(self.y, self.cases, self.data.n_classes), dtype=np.float64)

    @cached_property
    def attributes(self) -> Ints:
        """The attributes that a learner may use."""
        return np.flatnonzero([attribute.unused is None for attribute in self.data.schema.attributes])

    @cached_property
    def _unweighted(self) -> bool:
        return bool((self.cases == 1).all())

    @cached_property
    def _row_factors(self) -> Floats:
        assert self.class_factors is not None
        return np.where(self.class_factors > 0, self.class_factors, 1.0)[self.data.y]

    @cached_property
    def plain(self) -> "Task":
        """The same task without its class weights."""
        if self.class_factors is None:
            return self
        return replace(self, weights=self.weights / self._row_factors, class_factors=None)

    def with_class_factors(self, class_factors: Floats | None) -> "Task":
        """The same task with a factor per class, for growing trees and weighing errors and votes."""
        if class_factors is None:
            return self
        return replace(self, weights=self.weights * class_factors[self.data.y], class_factors=class_factors)

    def weights_of(self, rows: Ints) -> Floats:
        """`weights`, with all but `rows` left out."""
        weights = np.zeros(len(self.data))
        weights[rows] = self.weights.take(rows)
        return weights

    def only(self, rows: Ints) -> "Task":
        """The same task on some of its rows."""
        return replace(self, weights=self.weights_of(rows))

    def branch(self, key: int) -> "Task":
        """The same task with a random stream of its own."""
        return replace(self, seed=derive(self.seed, key))

    def grow(self, weights: Floats | None = None, **how: Unpack[Growth]) -> Grown:
        """C4.5 on the training cases, or on `weights`, for each side."""
        weights = self.weights if weights is None else weights
        return Grown(
            grow_variants(self.data, weights, self.settings, self.prunings, self.jobs, **how), weights
        )

    def tree(self, weights: Floats | None = None, **how: Unpack[Growth]) -> Tree:
        """The same for a task with one side."""
        (tree,) = self.grow(weights, **how).trees
        return tree

    def tree_and_predictions(self, weights: Floats) -> tuple[Tree, Ints]:
        """`tree`, and its `predictions`. Pruning has often found them already."""
        classes = np.full(len(self.data), -1, dtype=np.int32)
        (tree,) = grow_variants(self.data, weights, self.settings, self.prunings, self.jobs, classes)
        classes = classes if len(classes) == len(self.rows) else classes.take(self.rows)
        return tree, classes if classes.min() >= 0 else self.predictions(tree)

    def finish(self, unpruned: Tree) -> Grown:
        """A tree that was made some other way, for each side."""
        trees = [
            prune(unpruned, self.data, self.weights, self.settings) if s else unpruned for s in self.prunings
        ]
        return Grown(trees, self.weights)

    def predictions(self, tree: Tree) -> Ints:
        """The tree's class for each of `rows`."""
        jobs = free_jobs(min(self.jobs, len(self.rows) // ROWS_PER_THREAD))
        if jobs == 1:
            return tree.predict(self.data.X, self.rows)
        blocks = np.array_split(self.rows, jobs)
        return np.concatenate(list(thread_map(partial(tree.predict, self.data.X), blocks, jobs)))

    def error(self, predicted: Ints) -> float:
        """The share of the training cases that `predicted`, one class for each of `rows`, gets wrong."""
        right, wrong = weigh_errors(self.weights, self.rows, predicted, self.y)
        return wrong / (right + wrong)

    def shuffled(self, key: int, n: int) -> Ints:
        """A random order of range(n), which depends only on the seed and `key`."""
        return permutation(derive(self.seed, key), n)

    def folds(self, key: int, n_folds: int) -> Ints:
        """A stratified fold number for each of `rows`. With few rows, the last folds are empty."""
        folds = np.empty(len(self.rows), dtype=np.intp)
        folds[by_class(self.y, self.shuffled(key, len(folds)))] = np.arange(len(folds)) % n_folds
        return folds

    def inner_folds(self, key: int, n_folds: int) -> Iterator[InnerFold]:
        """Cross-validate inside the training rows, on the stratified `folds` that `key` draws.

        The folds' own random streams take the next `n_folds` keys. There must be at least two folds, and
        no more than there are rows.
        """
        folds = self.folds(key, n_folds)
        for fold in range(n_folds):
            held_out = folds == fold
            weights, seed = self.weights_of(self.rows[~held_out]), derive(self.seed, key + 1 + fold)
            yield InnerFold(
                replace(self, weights=weights, seed=seed, watch=None), held_out, self.rows[held_out]
            )

    def hold_out(self, key: int, n_folds: int) -> tuple["Task", Ints]:
        """The task without the last of its `folds`, and the rows of that fold. It may have none."""
        held_out = self.folds(key, n_folds) == n_folds - 1
        return self.only(self.rows[~held_out]), self.rows[held_out]

    def out_of_bag(self, sample: Floats) -> Ints:
        """The positions in `rows` of those that have no weight in `sample`."""
        return np.flatnonzero(sample.take(self.rows) == 0)

    def sample(self, key: int, weights: Floats | None = None) -> Floats:
        """Per row, how often it comes up in `total` draws by the case weights, or by `weights`.

        Class weights apply after the draw: else a favoured class would be in every sample.
        """
        if self.class_factors is not None:
            plain, factors = self.plain, self._row_factors
            if weights is None:
                return plain.sample(key) * factors
            chances = weights / factors
            scale = float(self.total * chances.sum() / (plain.total * weights.sum()))  # keeps the total
            return plain.sample(key, chances) * factors * scale
        seed, draws, counts = derive(self.seed, key), max(round(self.total), 1), np.zeros(len(self.data))
        if weights is None and self._unweighted:
            draw_evenly(seed, self.rows, counts)
            return counts
        weights = self.weights if weights is None else weights
        if draws <= 20 * len(self.rows):
            draw_by_weight(seed, self.rows, weights, draws, counts)
        else:  # heavy rows: one step per row, not per case
            chances = weights[self.rows]
            counts[self.rows] = np.random.default_rng(seed).multinomial(draws, chances / chances.sum())
        return counts
