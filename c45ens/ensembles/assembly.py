"""How members relate, and the steps that every ensemble shares: prune, stop, select, combine.

Each public function turns the few lines that are particular to a method into a `Fitter`.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import tee
from operator import itemgetter
from typing import Any

import numpy as np

from c45ens.common.arrays import Ints
from c45ens.common.progress import advance
from c45ens.common.threads import checkpoint, thread_map
from c45ens.datasets.folds import Cases
from c45ens.ensembles._tallies import weigh_errors, winning_classes
from c45ens.ensembles.classifier import Classifier, tie_order
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.committee import Committee, OutOfBagVotes
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.selection import SELECTIONS
from c45ens.ensembles.task import Grown, Member, Task

# (task, options, prunings) -> a classifier for each of `prunings`, which say whether its trees are pruned.
# A method that suits none of the wrappers below is a fitter itself, as "c45" and "windowing" are.
Fitter = Callable[[Task, Any, Sequence[bool]], list[Classifier]]
# A member before selection, with its out-of-bag cases if an option needs them.
Candidate = tuple[Member, Cases | None]

# Where the members have no bags, one of this many folds is held out in place of out-of-bag rows.
VALIDATION_FOLDS = 5
VALIDATION_KEY = 2**40  # members use the keys from 0 up
BATCH_VALUES = 200_000  # members times table values in one job: enough to hide the cost of handing it over


def standalone(learn: Callable[[Task, Any], Classifier]) -> Fitter:
    """Make the fitter of a method that builds its own classifier.

    Parameters
    ----------
    learn : callable
        Takes `(task, options)` and returns a `Classifier`. It is called once for each pruning.

    Returns
    -------
    callable
        The `fitter` of a `Method`.

    Examples
    --------
    >>> from c45ens.datasets.loading import load_dataset
    >>> from c45ens.ensembles import Method, SingleTree, fit, make_learner, standalone
    >>> def first_attribute(task, options):
    ...     return SingleTree(task.tree(attributes=task.attributes[:1]))
    >>> method = Method("first", "First attribute", "One tree on one attribute.", standalone(first_attribute))
    >>> iris = load_dataset("iris")
    >>> classifier = fit(make_learner(method), iris, iris.training_weights(), seed=0, prune=True)
    >>> (classifier.importances(4) > 0).tolist()
    [True, False, False, False]
    """

    def fit_variant(task: Task, options: Any) -> Classifier:
        checkpoint()
        classifier = learn(task, options)
        classifier.record.update(task.record)
        if task.notices:
            classifier.notices = [*classifier.notices, *task.notices]
        return classifier

    return _once_per_pruning(fit_variant)


def sequential(generate: Callable[[Task, Any], Iterator[Member]]) -> Fitter:
    """Make the fitter of an ensemble in which each member depends on those before it.

    Parameters
    ----------
    generate : callable
        Takes `(task, options)` and yields up to `task.size` of `Member`. Its options are a subclass of
        `EnsembleOptions`. Pruning changes what later members learn, so it is run once for each pruning.

    Returns
    -------
    callable
        The `fitter` of a `Method`.

    Examples
    --------
    >>> from c45ens.datasets.loading import load_dataset
    >>> from c45ens.ensembles import EnsembleOptions, Member, Method, fit, make_learner, sequential
    >>> def doubling(task, options):
    ...     weights = task.weights.copy()
    ...     for _ in range(task.size):
    ...         tree = task.tree(weights)
    ...         yield Member(tree)
    ...         weights[task.rows[task.predictions(tree) != task.y]] *= 2
    >>> summary = "A case's weight doubles whenever it is missed."
    >>> method = Method("doubling", "Doubling", summary, sequential(doubling), EnsembleOptions, 5)
    >>> iris = load_dataset("iris")
    >>> fit(make_learner(method), iris, iris.training_weights(), seed=0, prune=True).n_members
    5
    """

    def fit_variant(task: Task, options: EnsembleOptions) -> Classifier:
        training, held_out = task, None
        if options.needs_out_of_bag_rows:
            training, held_out = task.hold_out(VALIDATION_KEY, VALIDATION_FOLDS)
        candidates = ((member, held_out) for member in generate(training, options))
        return _assemble(task, options, candidates, training)

    return _once_per_pruning(fit_variant)


def concurrent(plan: Callable[[Task, Any], Callable[[int], Grown]], *, bags: bool = False) -> Fitter:
    """Make the fitter of an ensemble of independent members.

    They grow on several threads, and each only once, however many prunings are wanted.

    Parameters
    ----------
    plan : callable
        Takes `(task, options)` and returns a function from a member's number, t, to `task.grow(weights)`.
        Its options are a subclass of `EnsembleOptions`. A member may depend only on the task and on t, so
        that the number of threads changes nothing.
    bags : bool, default=False
        Whether each member leaves out rows of its own. If not, a fifth of the rows is held out whenever an
        option needs out-of-bag rows.

    Returns
    -------
    callable
        The `fitter` of a `Method`.

    Examples
    --------
    >>> from c45ens.datasets.loading import load_dataset
    >>> from c45ens.ensembles import EnsembleOptions, Method, concurrent, fit, make_learner
    >>> def halves(task, options):
    ...     return lambda t: task.grow(task.weights_of(task.rows[task.folds(t, 2) == 0]))
    >>> summary = "Each tree learns from half of the rows."
    >>> method = Method("halves", "Halves", summary, concurrent(halves, bags=True), EnsembleOptions, 10)
    >>> iris = load_dataset("iris")
    >>> fit(make_learner(method), iris, iris.training_weights(), seed=0, prune=True).n_members
    10
    """

    def fit(task: Task, options: EnsembleOptions, prunings: Sequence[bool]) -> list[Classifier]:
        judges_out_of_bag = bags and options.needs_out_of_bag_rows
        training = task = replace(task, prunings=tuple(prunings), judges_out_of_bag=judges_out_of_bag)
        held_out = None
        if options.needs_out_of_bag_rows and not bags:
            training, held_out = task.hold_out(VALIDATION_KEY, VALIDATION_FOLDS)
        grow_member = plan(training, options)

        def make(t: int) -> list[Candidate]:
            """Member t, in each pruning."""
            trees, weights = grow_member(t)
            out_of_bag = task.out_of_bag(weights) if judges_out_of_bag else held_out
            return [(Member(tree), out_of_bag) for tree in trees]

        # Members are grown only as they are asked for, since each pruning may stop early at its own size.
        with closing(_in_batches(make, task)) as made:
            return [
                _assemble(task, options, map(itemgetter(variant), stream), training)
                for variant, stream in enumerate(tee(made, len(prunings)))
            ]

    return fit


def _once_per_pruning(fit_variant: Callable[[Task, Any], Classifier]) -> Fitter:
    def fit(task: Task, options: Any, prunings: Sequence[bool]) -> list[Classifier]:
        return [fit_variant(replace(task, prunings=(pruned,)), options) for pruned in prunings]

    return fit


def _in_batches(make: Callable[[int], list[Candidate]], task: Task) -> Generator[list[Candidate], None, None]:
    """`make(t)` for each member in order. Threads take small members several at a time."""
    step = 1
    if task.jobs > 1:
        two_batches_per_thread = task.size // (2 * task.jobs)
        step = max(1, min(BATCH_VALUES // (task.data.X.size + 1), two_batches_per_thread))
    batches = (range(start, min(start + step, task.size)) for start in range(0, task.size, step))
    for batch in thread_map(lambda numbers: [make(t) for t in numbers], batches, task.jobs):
        yield from batch


def _assemble(
    task: Task, options: EnsembleOptions, candidates: Iterable[Candidate], training: Task
) -> Committee:
    """Stop, select and combine. `training` is the task that the method was given, and wrote its record in."""
    outcome: dict[str, Any] = {}
    candidates = _reporting_progress(candidates)
    if options.needs_out_of_bag_rows:
        members = list(_validated(task, options, candidates, outcome))
    else:
        members = [member for member, _ in candidates]
    if options.selection in SELECTIONS and options.keep < len(members):
        outcome["kept"] = SELECTIONS[options.selection](task, members, options)
        members = [members[t] for t in outcome["kept"]]
    weigh, scoring = COMBINERS[options.combiner]
    trees = [member.tree for member in members]
    committee = Committee(trees, weigh(task, members), task.class_weights, scoring)
    committee.record = training.record | outcome
    committee.notices = training.notices
    return committee


def _reporting_progress(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    for candidate in candidates:
        advance("members", 1)
        yield candidate


def _validated(
    task: Task, options: EnsembleOptions, candidates: Iterable[Candidate], outcome: dict[str, Any]
) -> Iterator[Member]:
    """The members with their out-of-bag errors. An early stop leaves its reason in `outcome`."""
    stopping = _EarlyStopping(task) if options.selection == "out-of-bag" else None
    for member, out_of_bag in candidates:
        if out_of_bag is None or not len(out_of_bag.rows):
            yield member
            continue
        rows, weights = out_of_bag
        predicted = member.tree.predict(task.data.X, rows)
        truth = task.data.y.take(rows).astype(np.int32, copy=False)
        right, wrong = weigh_errors(weights, np.arange(len(rows)), predicted, truth)
        yield Member(member.tree, member.vote, wrong / (right + wrong))
        if stopping:
            stopping.add(out_of_bag, predicted, truth, member.vote)
            if stopping.since_best >= options.patience:
                outcome["stop_reason"] = "out-of-bag error levelled off"
                return


class _EarlyStopping:
    """Follows the out-of-bag error as members join. A case counts as wrong until one has voted on it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.weights = np.zeros(len(task.data))  # the most of each row that has been out of a bag
        self.tie_order = tie_order(task.class_weights)
        self.votes = OutOfBagVotes(np.zeros((len(task.data), task.data.n_classes)))
        self.right = np.zeros(len(task.data))  # each row's weight if the vote on it is right, or else 0
        self.most_right = 0.0
        self.since_best = 0  # members that have joined since the error last fell

    def add(self, out_of_bag: Cases, predicted: Ints, truth: Ints, vote: float) -> None:
        """Count a member's votes on its out-of-bag cases."""
        rows = out_of_bag.rows
        self.votes.add_vote(rows, predicted, vote * self.task.shares(out_of_bag))
        self.weights[rows] = np.maximum(self.weights.take(rows), out_of_bag.weights)
        winners = winning_classes(self.votes.scores.take(rows, axis=0), self.tie_order)
        self.right[rows] = self.weights.take(rows) * (winners == truth)
        right = float(self.right.sum())
        if right > self.most_right:
            self.most_right, self.since_best = right, 0
        else:
            self.since_best += 1
