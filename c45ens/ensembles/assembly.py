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

from c45ens.common.arrays import Floats, Ints
from c45ens.common.progress import advance
from c45ens.common.threads import thread_map
from c45ens.ensembles._tallies import weigh_errors
from c45ens.ensembles.classifier import Classifier, tie_order
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.committee import Committee
from c45ens.ensembles.options import EnsembleOptions
from c45ens.ensembles.selection import SELECTIONS
from c45ens.ensembles.task import Grown, Member, Task

# (task, options, prunings) -> one classifier per side. A side says whether the trees are pruned.
Fitter = Callable[[Task, Any, Sequence[bool]], list[Classifier]]
Candidate = tuple[Member, Ints | None]  # with the training rows that it did not see, if an option needs them

VALIDATION_KEY = 2**40  # members use the keys from 0 up
VALIDATION_FOLDS = 5
BATCH_VALUES = 200_000  # table cells per job for a thread: enough to hide the cost of handing it over


def standalone(learn: Callable[[Task, Any], Classifier]) -> Fitter:
    """A method that builds its own classifier from `(task, options)`."""

    def fit_variant(task: Task, options: Any) -> Classifier:
        classifier = learn(task, options)
        classifier.record.update(task.record)
        classifier.notices = [*classifier.notices, *task.notices]
        return classifier

    return _each_pruning_apart(fit_variant)


def sequential(generate: Callable[[Task, Any], Iterator[Member]]) -> Fitter:
    """Each member depends on those before it, so pruned and unpruned ensembles need a run each."""

    def fit_variant(task: Task, options: EnsembleOptions) -> Classifier:
        training, out_of_bag = _hold_out(task) if options.needs_out_of_bag_rows else (task, None)
        members = ((member, out_of_bag) for member in generate(training, options))
        return _assemble(task, options, members, training)

    return _each_pruning_apart(fit_variant)


def concurrent(plan: Callable[[Task, Any], Callable[[int], Grown]], *, bags: bool = False) -> Fitter:
    """Members are independent: `plan(task, options)` returns the function that grows member t.

    They grow on several threads, and once for both prunings. With `bags`, each leaves out cases of its own.
    """

    def fit(task: Task, options: EnsembleOptions, prunings: Sequence[bool]) -> list[Classifier]:
        task, validated = replace(task, prunings=tuple(prunings)), options.needs_out_of_bag_rows
        training = _hold_out(task)[0] if validated and not bags else task
        grow_member = plan(training, options)

        def make(t: int) -> list[Candidate]:
            trees, weights = grow_member(t)
            out_of_bag = task.rows.compress(weights.take(task.rows) == 0) if validated else None
            return [(Member(tree), out_of_bag) for tree in trees]

        with closing(_in_batches(make, task)) as made:
            return [
                _assemble(task, options, map(itemgetter(side), stream), training)
                for side, stream in enumerate(tee(made, len(prunings)))
            ]

    return fit


def _each_pruning_apart(fit_variant: Callable[[Task, Any], Classifier]) -> Fitter:
    def fit(task: Task, options: Any, prunings: Sequence[bool]) -> list[Classifier]:
        return [fit_variant(replace(task, prunings=(pruned,)), options) for pruned in prunings]

    return fit


def _in_batches(make: Callable[[int], list[Candidate]], task: Task) -> Generator[list[Candidate], None, None]:
    step = 1
    if task.jobs > 1:
        step = max(1, min(BATCH_VALUES // (task.data.X.size + 1), task.size // (2 * task.jobs)))
    batches = (range(start, min(start + step, task.size)) for start in range(0, task.size, step))
    for batch in thread_map(lambda ts: [make(t) for t in ts], batches, task.jobs):
        yield from batch


def _hold_out(task: Task) -> tuple[Task, Ints]:
    """The task without a stratified fifth of its rows, and those rows."""
    held = task.folds(VALIDATION_KEY, VALIDATION_FOLDS) == VALIDATION_FOLDS - 1
    return task.only(task.rows[~held]), task.rows[held]


def _assemble(
    task: Task, options: EnsembleOptions, candidates: Iterable[Candidate], training: Task
) -> Committee:
    outcome: dict[str, Any] = {}
    candidates = _reported(candidates)
    if options.needs_out_of_bag_rows:
        members = list(_validated(task, options, candidates, outcome))
    else:
        members = [member for member, _ in candidates]
    if options.selection in SELECTIONS and options.keep < len(members):
        outcome["kept"] = SELECTIONS[options.selection](task, members, options)
        members = [members[t] for t in outcome["kept"]]
    weigh, rule = COMBINERS[options.combiner]
    committee = Committee([member.tree for member in members], weigh(task, members), task.class_weights, rule)
    committee.record, committee.notices = training.record | outcome, training.notices
    return committee


def _reported(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    for candidate in candidates:
        advance("members", 1)
        yield candidate


def _validated(
    task: Task, options: EnsembleOptions, candidates: Iterable[Candidate], outcome: dict[str, Any]
) -> Iterator[Member]:
    """The members with their errors on out_of_bag cases, until the error of their vote there levels off."""
    progress = _UnseenVote(task) if options.selection == "out-of-bag" else None
    for member, out_of_bag in candidates:
        if out_of_bag is None or not len(out_of_bag):
            yield member
            continue
        predicted = member.tree.predict(task.data.X, out_of_bag)
        truth = task.data.y.take(out_of_bag).astype(np.int32, copy=False)
        right, wrong = weigh_errors(task.weights, out_of_bag, predicted, truth)
        yield Member(member.tree, member.vote, wrong / (right + wrong))
        if progress and progress.add(out_of_bag, predicted, truth, member.vote) >= options.patience:
            outcome["stop_reason"] = "out-of-bag error levelled off"
            return


class _UnseenVote:
    """Each case is voted on by the members that did not see it, and counts as wrong until one has."""

    def __init__(self, task: Task) -> None:
        self.weights = task.weights
        self.column = tie_order(task.class_weights).argsort()  # so that the first highest score wins
        self.scores: Floats = np.zeros((len(task.data), task.data.n_classes))
        self.right = np.zeros(len(task.data))
        self.best, self.stale = 0.0, 0

    def add(self, rows: Ints, predicted: Ints, truth: Ints, vote: float) -> int:
        """Count a member's votes; return how many members have passed since the error last fell."""
        self.scores.ravel()[rows * len(self.column) + self.column.take(predicted)] += vote
        winners = self.scores.take(rows, axis=0).argmax(axis=1)
        self.right[rows] = self.weights.take(rows) * (winners == self.column.take(truth))
        right = float(self.right.sum())
        self.best, self.stale = (right, 0) if right > self.best else (self.best, self.stale + 1)
        return self.stale
