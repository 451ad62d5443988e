"""For each kind of classifier, a function from rows to the parts of its probabilities."""

from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.ensembles import Classifier, Committee, SingleTree
from c45ens.ensembles._leaves import sufficiencies
from c45ens.ensembles.classifier import cost_weighted
from c45ens.ensembles.committee import Rule
from c45ens.ensembles.methods.grading import Graded
from c45ens.ensembles.methods.hierarchies import Arbitration, Combination
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.methods.stacking import Stacked
from c45ens.ensembles.rules.rule_set import RuleSet
from c45ens.inspection.explain._paths import Attribution
from c45ens.inspection.explain.contributions import Contributions, Contributor, RawInputs, propagate
from c45ens.inspection.explain.rules import apportion_rules
from c45ens.tree import Tree, vote


@singledispatch
def contributions_of(classifier: Classifier) -> Contributor:
    """Prepare for any number of blocks of rows. A classifier of no known kind is one step from the cells."""
    return lambda X: propagate(classifier.predict_proba, [RawInputs(X)], classifier.predict_proba(X))


contributions_of.register(RuleSet, apportion_rules)


@contributions_of.register
def _tree(single: SingleTree) -> Contributor:
    scores, costs = _summed_paths([single.tree], np.ones(1), "distribution"), single.tree.costs
    if costs is None:
        return lambda X: scores(X).settled(single.predict_proba(X))
    return lambda X: propagate(
        lambda proba: cost_weighted(np.maximum(proba, 0), np.diag(costs)),
        [scores(X)],
        single.predict_proba(X),
    )


@contributions_of.register
def _committee(committee: Committee) -> Contributor:
    are_logs = committee.rule == "likelihood"
    votes = committee.votes if are_logs else committee.votes / committee.votes.sum()
    scores = _summed_paths(committee.trees, votes, committee.rule)
    if type(committee) is Committee and not are_logs:
        # A tree's one vote for a row that it splits is not the mean of its leaves' votes.
        return lambda X: scores(X).settled(committee.predict_proba(X))

    def step(scores: Floats) -> Floats:
        return committee.proba(scores + committee.starting_scores(1) if are_logs else np.maximum(scores, 0))

    def shares(X: Floats) -> Contributions:
        parts = scores(X)
        return parts.settled(vote(committee.trees, votes, X, None)) if committee.rule == "vote" else parts

    return lambda X: propagate(step, [shares(X)], committee.predict_proba(X))


@contributions_of.register
def _naive_bayes(bayes: NaiveBayes) -> Contributor:
    def parts_of(X: Floats) -> Contributions:
        return propagate(
            bayes.proba, [Contributions.summed(np.zeros(1), bayes.evidence(X))], bayes.predict_proba(X)
        )

    return parts_of


@contributions_of.register
def _stack(stack: Stacked) -> Contributor:
    return _joined(stack, stack.bases, lambda given: Stacked(given, stack.meta, stack.from_labels))


@contributions_of.register
def _graded(graded: Graded) -> Contributor:
    n, members = len(graded.bases), [*graded.bases, *map(SingleTree, graded.graders)]
    return _joined(graded, members, lambda given: Graded(given[:n], given[n:], graded.class_weights))


@contributions_of.register
def _arbitration(pair: Arbitration) -> Contributor:
    def rebuild(given: list[Any]) -> Classifier:
        arbiters = iter(given[2:])
        return Arbitration(*given[:2], *(tree and next(arbiters) for tree in pair.arbiters))

    return _joined(pair, [pair.left, pair.right, *map(SingleTree, filter(None, pair.arbiters))], rebuild)


@contributions_of.register
def _combination(pair: Combination) -> Contributor:
    def rebuild(given: list[Any]) -> Classifier:
        return Combination(given[0], given[1], pair.combiner, pair.with_attributes)

    tested = pair.combiner.nodes["attribute"] - 2  # the two predictions come first
    return _joined(pair, [pair.left, pair.right], rebuild, np.unique(tested[tested >= 0]))


class _Given:
    """Stands in for a member, and answers with the probabilities that it is given."""

    def __init__(self, member: Classifier, proba: Floats) -> None:
        self.decide, self._proba = member.decide, proba

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        return np.maximum(self._proba if rows is None else self._proba[rows], 0)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self.predict_proba(X, rows))


def _joined(
    whole: Classifier,
    members: Sequence[Classifier],
    rebuild: Callable[[list[Any]], Classifier],
    read: Ints | slice = slice(0),
) -> Contributor:
    """`rebuild` makes `whole` again from stand-ins for its members. It may also `read` some columns."""
    each = [contributions_of(member) for member in members]

    def step(X: Floats, *answers: Floats) -> Floats:
        return rebuild(list(map(_Given, members, answers))).predict_proba(X)

    return lambda X: propagate(step, [RawInputs(X, read), *(one(X) for one in each)], whole.predict_proba(X))


def _summed_paths(trees: Sequence[Tree], votes: Floats, rule: Rule) -> Contributor:
    attributions = []
    for tree, weight in zip(trees, votes, strict=True):
        checkpoint()
        if weight:
            nodes, labels, scores = _leaf_scores(tree, rule)
            attributions.append(Attribution(tree, nodes, labels, weight * scores))
    base = np.sum([attribution.base for attribution in attributions], axis=0)

    def parts_of(X: Floats) -> Contributions:
        parts = np.zeros((*X.shape, len(base)))
        for attribution in attributions:
            attribution.add(X, parts)
        return Contributions.summed(base, parts)

    return parts_of


def _leaf_scores(tree: Tree, rule: Rule) -> tuple[Ints, Ints, Floats]:
    """What the leaves add under a committee's rule: nodes in ascending order, classes and scores."""
    nodes, n_classes = tree.nodes, tree.n_classes
    leaves = np.flatnonzero(nodes["n_children"] == 0)
    ones = np.ones(len(leaves))
    if rule == "vote":
        return leaves, nodes["prediction"][leaves], ones
    if rule == "likelihood":
        ratios = sufficiencies(tree, (np.arange(len(leaves)), leaves, ones), len(leaves), 1.0)
        return leaves.repeat(n_classes), np.tile(np.arange(n_classes), len(leaves)), np.log(ratios).ravel()
    owners = np.arange(len(nodes)).repeat(np.maximum(nodes["n_classes"], 1))
    labels, shares = nodes["label"][owners], np.ones(len(owners))  # as they stay for an empty leaf
    filled = nodes["n_classes"][owners] > 0
    labels[filled] = tree.class_weights["label"]
    shares[filled] = tree.class_weights["weight"] / nodes["weight"][owners[filled]]
    return owners, labels, shares
