"""What a method is asked to learn from: the training cases, the tree settings and a seed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints, sum_by
from c45ens.common.errors import InputError, Message
from c45ens.common.threads import free_jobs, thread_map
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.folds import Cases, Folds, count_units, deal_rows, stratified_folds, unit_codes
from c45ens.datasets.weights import LIGHTEST, MAX_TOTAL, check_weights, shares_left_out
from c45ens.ensembles._draws import derive, draw_by_weight, draw_evenly, permutation
from c45ens.ensembles._tallies import weigh_errors
from c45ens.tree import Growth, Tree, TreeSettings, grow_variants, prune

MIN_TOTAL = 2  # a smaller total is no count of cases: it could not even be split
ROWS_PER_THREAD = 20_000  # to classify with one tree; fewer do not repay starting it
MAX_DRAWS_PER_ROW = 20  # past this, one multinomial draw is quicker than a draw for each case


def as_cases(weights: Floats, n_rows: int) -> Floats:
    """Check `weights` and bring them to the scale on which C4.5 reads them as numbers of cases.

    Weights whose total is from `MIN_TOTAL` to `MAX_TOTAL` are returned as they are. A smaller total
    becomes the number of rows with any weight, and a larger one `MAX_TOTAL`.
    """
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise InputError(f"There are {weights.size:,} weights for {n_rows:,} rows.", "Give one per row.")
    heaviest = check_weights(weights)
    # The usual case is settled with one sum, which cannot overflow here.
    if heaviest * n_rows < MAX_TOTAL / 2 and weights.sum() > 2 * MIN_TOTAL:
        return weights
    shares = weights / heaviest
    share = float(shares.sum())
    total = share * heaviest
    if MIN_TOTAL <= total <= MAX_TOTAL:
        return weights
    wanted = np.count_nonzero(weights != 0) if total < MIN_TOTAL else MAX_TOTAL
    scaled = shares * (wanted / share)
    return np.where(weights > 0, np.maximum(scaled, LIGHTEST), 0.0)


def as_seed(seed: int) -> int:
    """Any whole number, as the 64 bits that the compiled draws take."""
    return int(seed) % 2**64


class Member(NamedTuple):
    """One tree of an ensemble, as a `sequential` method yields it.

    Parameters
    ----------
    tree : Tree
        From `Task.tree`.
    vote : float, default=1.0
        Its weight, from 0 up, under the combiner "own".
    out_of_bag_error : float or None, default=None
        Its error on the training rows that it did not learn from. A method leaves this out: it is filled in
        if an option needs it.

    Examples
    --------
    >>> from c45ens.ensembles import Member
    >>> def fading(task, options):
    ...     for t in range(task.size):
    ...         yield Member(task.tree(task.sample(t)), vote=1 / (t + 1))
    """

    tree: Tree
    vote: float = 1.0
    out_of_bag_error: float | None = None


class Grown(NamedTuple):
    """One tree, in each pruning that the task wants."""

    trees: list[Tree]  # one for each of `Task.prunings`
    weights: Floats  # that they learnt from, one per row of the data


class OutOfFold(NamedTuple):
    """What a cross-validation inside a task said of its cases. A count that was split has several items."""

    rows: Ints  # positions in `data`, ascending
    y: Ints
    cases: Floats
    answers: Floats  # its first axis follows `rows`


@dataclass(frozen=True, eq=False)
class Task:
    """What a method is asked to learn from.

    `data` also holds the rows that will be tested. A method reaches the training cases through `rows`, `y`
    and `cases`, and so never sees a test label. Folds, bags and rounds are all weights over the same `data`.

    Whatever holds cases out keeps the data's units whole: a group, or a row with its copies. Only a count of
    separate cases is divided.

    Each random draw takes a `key`, a whole number from 0 up, and depends only on that and on `seed`. By
    custom, member t uses the key t.

    Parameters
    ----------
    data : Dataset
        The encoded table.
    weights : ndarray of shape (n_rows,)
        The number of cases that each row of `data` stands for. 0 marks a row that is not for training.
    settings : TreeSettings
        How trees are grown and pruned.
    seed : int
        The root of every random draw.
    size : int, default=1
        The most members that the ensemble may have.
    prunings : tuple of bool, default=(True,)
        For each classifier that is wanted, whether its trees are pruned.
    jobs : int, default=1
        The most threads to use. They must never change the result.
    watch : ndarray of bool or None, default=None
        The rows whose share of the weight boosting records: in an experiment, those with noisy labels.
    class_factors : ndarray of shape (n_classes,) or None, default=None
        The user's class weights, as `with_class_factors` sets them. `weights` include them.
    judges_out_of_bag : bool, default=False
        Whether the method relies on out-of-bag cases. `sample` then draws whole units, so that each has its
        turn out of the bag. It always draws whole groups.

    Attributes
    ----------
    rows : ndarray of int
        The training rows, as positions in `data`.
    y : ndarray of int
        The class of each of `rows`.
    cases : ndarray of float
        The weight of each of `rows`.
    total : float
        The sum of `cases`.
    class_weights : ndarray of shape (n_classes,)
        The sum of `cases` in each class.
    attributes : ndarray of int
        The attributes that a learner may use.
    record : dict
        What the method notes in training, in JSON's types. It ends up in `Classifier.record`.
    notices : list of Message
        What the method has to tell the user. They end up in `Classifier.notices`.

    Examples
    --------
    >>> from c45ens.datasets.loading import load_dataset
    >>> from c45ens.ensembles import Task
    >>> from c45ens.tree import TreeSettings
    >>> iris = load_dataset("iris")
    >>> task = Task(iris, iris.training_weights(), TreeSettings(), seed=0)
    >>> task.class_weights.tolist()
    [50.0, 50.0, 50.0]
    >>> task.error(task.predictions(task.tree()))
    0.02
    >>> def classify(training, rows):
    ...     return training.tree().predict(iris.X, rows)
    >>> held_out = task.cross_validate(key=0, n_folds=3, answer=classify)
    >>> held_out.answers.shape
    (150,)
    """

    data: Dataset
    weights: Floats
    settings: TreeSettings
    seed: int
    size: int = 1
    prunings: tuple[bool, ...] = (True,)
    jobs: int = 1
    watch: Bools | None = None
    class_factors: Floats | None = None
    judges_out_of_bag: bool = False
    # A task that is made from another starts with both of these empty.
    record: dict[str, Any] = field(default_factory=dict, init=False)
    notices: list[Message] = field(default_factory=list, init=False)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.weights != 0)  # several times quicker on truth values than on floats

    @cached_property
    def y(self) -> Ints:
        return self.data.y[self.rows].astype(np.int32, copy=False)

    @cached_property
    def cases(self) -> Floats:
        return self.weights[self.rows]

    @cached_property
    def total(self) -> float:
        return float(self.cases.sum())

    @cached_property
    def class_weights(self) -> Floats:
        return sum_by(self.y, self.cases, self.data.n_classes)

    @cached_property
    def attributes(self) -> Ints:
        return self.data.schema.used

    @cached_property
    def n_units(self) -> int:
        """The number of independent units, which is the most folds that can be filled."""
        return count_units(self.data, self.plain.weights)

    @cached_property
    def _units(self) -> Ints | None:
        """The unit of each of `rows`, if any two belong together."""
        return unit_codes(self.data, self.rows)

    @cached_property
    def _unweighted(self) -> bool:
        return bool((self.cases == 1).all())

    @cached_property
    def _row_factors(self) -> Floats:
        """Each row's class factor; 1 in place of 0, so that they can be divided out."""
        assert self.class_factors is not None
        return np.where(self.class_factors > 0, self.class_factors, 1.0)[self.data.y]

    @cached_property
    def plain(self) -> "Task":
        """The same task with `class_factors` divided out. A class whose factor is 0 stays left out."""
        if self.class_factors is None:
            return self
        return replace(self, weights=self.weights / self._row_factors, class_factors=None)

    def with_class_factors(self, class_factors: Floats | None) -> "Task":
        """The same task with a factor per class. Trees, errors and votes use it, but no draw does."""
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
        """Grow a tree by C4.5, and return it in each of `prunings`.

        Parameters
        ----------
        weights : ndarray of shape (n_rows,) or None, default=None
            The number of cases for each row of `data`; by default, the task's own. They must be 0 outside
            `rows`.
        **how
            The keys of `c45ens.tree.Growth`, such as `attributes`, which limits the attributes to test, or
            `randomization` with a `seed`.

        Returns
        -------
        Grown
            What a `concurrent` method returns for a member.
        """
        weights = self.weights if weights is None else weights
        return Grown(
            grow_variants(self.data, weights, self.settings, self.prunings, self.jobs, **how), weights
        )

    def tree(self, weights: Floats | None = None, **how: Unpack[Growth]) -> Tree:
        """Grow a tree by C4.5, for a task with one pruning, as `sequential` and `standalone` give.

        Parameters
        ----------
        weights : ndarray of shape (n_rows,) or None, default=None
            As for `grow`.
        **how
            As for `grow`.

        Returns
        -------
        Tree
            Pruned if the task says so.
        """
        (tree,) = self.grow(weights, **how).trees
        return tree

    def tree_and_predictions(self, weights: Floats) -> tuple[Tree, Ints]:
        """`tree`, and its `predictions`. Pruning has often found them already."""
        classes: Ints = np.full(len(self.data), -1, dtype=np.int32)
        (tree,) = grow_variants(self.data, weights, self.settings, self.prunings, self.jobs, classes)
        if len(classes) != len(self.rows):
            classes = classes.take(self.rows)
        if classes.min() < 0:  # pruning left some row without a class
            classes = self.predictions(tree)
        return tree, classes

    def finish(self, unpruned: Tree) -> Grown:
        """A tree that was made some other way, in each of `prunings`."""
        trees = [
            prune(unpruned, self.data, self.weights, self.settings) if pruned else unpruned
            for pruned in self.prunings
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
        """A stratified fold number for each of `rows`. With few units, the last folds are empty."""
        return deal_rows(self.data, self.rows, self.plain.cases, n_folds, partial(self.shuffled, key))

    def split(self, key: int, n_folds: int) -> Folds:
        """The training cases in stratified folds. Unlike `folds`, it divides a row that counts cases."""
        shuffle = partial(self.shuffled, key)
        return stratified_folds(self.data, self.weights, n_folds, shuffle, self.plain.weights)

    def cross_validate(
        self, key: int, n_folds: int, answer: Callable[["Task", Ints], Any], jobs: int = 1
    ) -> OutOfFold:
        """Cross-validate inside the training cases, of which there must be two units or more.

        Parameters
        ----------
        key : int
            The random stream of the folds. Their own tasks take the next `n_folds` keys.
        n_folds : int
            The most folds.
        answer : callable
            Takes the task without one fold, and that fold's rows. Returns an array with an item for each row.
        jobs : int, default=1
            How many folds to run at once.

        Returns
        -------
        OutOfFold
            The `rows` that were held out, with their `y`, `cases` and `answers`.
        """
        n_folds = min(n_folds, self.n_units)
        folds = self.split(key, n_folds)

        def answer_fold(fold: int) -> Any:
            weights, seed = folds.training_weights(fold), derive(self.seed, key + 1 + fold)
            training = replace(self, weights=weights, seed=seed, watch=None, jobs=max(self.jobs // jobs, 1))
            return answer(training, folds.held_out(fold).rows)

        by_fold = np.concatenate(list(thread_map(answer_fold, range(n_folds), jobs)))
        answers = np.empty_like(by_fold)
        answers[folds.fold.argsort(kind="stable")] = by_fold
        return OutOfFold(folds.rows, self.data.y.take(folds.rows), folds.weights, answers)

    def hold_out(self, key: int, n_folds: int) -> tuple["Task", Cases]:
        """The task without the last fold of a `split`, and the cases of that fold. It may have none."""
        folds = self.split(key, n_folds)
        return replace(self, weights=folds.training_weights(n_folds - 1)), folds.held_out(n_folds - 1)

    def out_of_bag(self, sample: Floats) -> Cases:
        """The training cases of the units that have no weight in `sample`."""
        drawn = sample.take(self.rows)
        if self.data.splits_counts:
            counts = self.plain.cases
            cases = self.cases * shares_left_out(drawn * counts / self.cases, counts)
            return Cases(self.rows[cases > 0], cases[cases > 0])
        if self._units is not None:
            drawn = sum_by(self._units, drawn).take(self._units)
        places = np.flatnonzero(drawn == 0)
        return Cases(self.rows.take(places), self.cases.take(places))

    def shares(self, cases: Cases) -> Floats:
        """How much of each of its rows `cases` holds. It is all, unless a count was split."""
        return cases.weights / self.weights.take(cases.rows)

    def sample(self, key: int, weights: Floats | None = None) -> Floats:
        """Draw a bootstrap sample: `total` cases, or else as many groups as there are, with replacement.

        Parameters
        ----------
        key : int
            Which of the task's random streams to use.
        weights : ndarray of shape (n_rows,) or None, default=None
            Each row's relative chance of being drawn; by default, the task's own weights.

        Returns
        -------
        ndarray of shape (n_rows,)
            How often each row of `data` came up, times its class's factor. The factors apply after the
            draw, or the rows of a heavy class would be in every sample.
        """
        if self.class_factors is None:
            return self._draw(key, weights)
        plain, factors = self.plain, self._row_factors
        if weights is None:
            return plain._draw(key, None) * factors
        chances = weights / factors
        scale = float(self.total * chances.sum() / (plain.total * weights.sum()))  # keeps the total
        return plain._draw(key, chances) * factors * scale

    def _draw(self, key: int, weights: Floats | None) -> Floats:
        """`sample`, for a task without class factors."""
        seed, counts = derive(self.seed, key), np.zeros(len(self.data))
        if weights is None and (self.data.group or self.judges_out_of_bag) and self._units is not None:
            draws_of_unit = np.zeros(self._units.max() + 1)  # a cluster bootstrap
            draw_evenly(seed, np.arange(len(draws_of_unit)), draws_of_unit)
            counts[self.rows] = self.cases * draws_of_unit.take(self._units)
            return counts
        if weights is None and self._unweighted:
            draw_evenly(seed, self.rows, counts)
            return counts
        weights = self.weights if weights is None else weights
        draws = max(round(self.total), 1)
        if draws <= MAX_DRAWS_PER_ROW * len(self.rows):
            draw_by_weight(seed, self.rows, weights, draws, counts)
        else:
            chances = weights[self.rows]
            counts[self.rows] = np.random.default_rng(seed).multinomial(draws, chances / chances.sum())
        return counts
