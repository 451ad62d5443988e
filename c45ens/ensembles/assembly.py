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
from c45ens.common.threads import thread_map
from c45ens.ensembles._tallies import weigh_errors, winning_classes
from c45ens.ensembles.classifier import Classifier, tie_order
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.committee import Committee, OutOfBagVotes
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
        training, out_of_bag = (
            task.hold_out(VALIDATION_KEY, VALIDATION_FOLDS) if options.needs_out_of_bag_rows else (task, None)
        )
        members = ((member, out_of_bag) for member in generate(training, options))
        return _assemble(task, options, members, training)

    return _each_pruning_apart(fit_variant)


def concurrent(plan: Callable[[Task, Any], Callable[[int], Grown]], *, bags: bool = False) -> Fitter:
    """Members are independent: `plan(task, options)` returns the function that grows member t.

    They grow on several threads, and once for both prunings. With `bags`, each leaves out cases of its own.
    """

    def fit(task: Task, options: EnsembleOptions, prunings: Sequence[bool]) -> list[Classifier]:
        task, validated = replace(task, prunings=tuple(prunings)), options.needs_out_of_bag_rows
        training = task.hold_out(VALIDATION_KEY, VALIDATION_FOLDS)[0] if validated and not bags else task
        grow_member = plan(training, options)

        def make(t: int) -> list[Candidate]:
            trees, weights = grow_member(t)
            out_of_bag = task.rows.take(task.out_of_bag(weights)) if validated else None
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
    stopping = _EarlyStopping(task) if options.selection == "out-of-bag" else None
    for member, out_of_bag in candidates:
        if out_of_bag is None or not len(out_of_bag):
            yield member
            continue
        predicted = member.tree.predict(task.data.X, out_of_bag)
        truth = task.data.y.take(out_of_bag).astype(np.int32, copy=False)
        right, wrong = weigh_errors(task.weights, out_of_bag, predicted, truth)
        yield Member(member.tree, member.vote, wrong / (right + wrong))
        if stopping:
            stopping.add(out_of_bag, predicted, truth, member.vote)
            if stopping.since_best >= options.patience:
                outcome["stop_reason"] = "out-of-bag error levelled off"
                return


class _EarlyStopping:
    """Follows the out-of-bag error as members join. A case counts as wrong until one has voted on it."""

    def __init__(self, task: Task) -> None:
        self.weights = task.weights
        self.tie_order = tie_order(task.class_weights)
        self.votes = OutOfBagVotes(np.zeros((len(task.data), task.data.n_classes)))
        self.right = np.zeros(len(task.data))  # each row's weight if the vote on it is right, or else 0
        self.most_right = 0.0
        self.since_best = 0  # members that have joined since the error last fell

    def add(self, rows: Ints, predicted: Ints, truth: Ints, vote: float) -> None:
        """Count a member's votes on its out-of-bag `rows`."""
        self.votes.add_vote(rows, predicted, vote)
        winners = winning_classes(self.votes.scores.take(rows, axis=0), self.tie_order)
        self.right[rows] = self.weights.take(rows) * (winners == truth)
        right = float(self.right.sum())
        if right > self.most_right:
            self.most_right, self.since_best = right, 0
        else:
            self.since_best += 1
