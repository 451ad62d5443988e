"""The contributions of the classifiers that combine others, and of naive Bayes, which can be one of those.

Each member is explained first. The combining is then one step for `propagate`: the classifier is built
again over stand-ins for its members, and asked what it would say if they gave other probabilities.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.ensembles import Classifier, SingleTree
from c45ens.ensembles.methods.grading import Graded
from c45ens.ensembles.methods.hierarchies import Arbitration, Combination
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.methods.stacking import Stacked
from c45ens.inspection.explain.contributions import Contributions, Contributor, RawInputs, propagate
from c45ens.inspection.kinds.generic import contributions_of

_NO_COLUMNS = slice(0)


@contributions_of.register
def _naive_bayes_contributions(bayes: NaiveBayes) -> Contributor:
    def contribute(X: Floats) -> Contributions:
        evidence = Contributions.summed(np.zeros(1), bayes.evidence(X))  # log likelihoods add up by column
        return propagate(bayes.proba, [evidence], bayes.predict_proba(X))

    return contribute


@contributions_of.register
def _stack_contributions(stack: Stacked) -> Contributor:
    return _through_members(stack, stack.bases, lambda bases: Stacked(bases, stack.meta, stack.from_labels))


@contributions_of.register
def _grading_contributions(graded: Graded) -> Contributor:
    n_bases = len(graded.bases)

    def rebuild(stand_ins: list[Any]) -> Classifier:
        return Graded(stand_ins[:n_bases], stand_ins[n_bases:], graded.class_weights)

    return _through_members(graded, [*graded.bases, *map(SingleTree, graded.graders)], rebuild)


@contributions_of.register
def _arbitration_contributions(pair: Arbitration) -> Contributor:
    def rebuild(stand_ins: list[Any]) -> Classifier:
        left, right, *rest = stand_ins
        # An arbiter that had nothing to learn from is None, and has no stand-in.
        arbiters = [rest.pop(0) if tree else None for tree in pair.arbiters]
        return Arbitration(left, right, *arbiters)

    arbiters = [SingleTree(tree) for tree in pair.arbiters if tree]
    return _through_members(pair, [pair.left, pair.right, *arbiters], rebuild)


@contributions_of.register
def _combination_contributions(pair: Combination) -> Contributor:
    def rebuild(stand_ins: list[Any]) -> Classifier:
        left, right = stand_ins
        return Combination(left, right, pair.combiner, pair.with_attributes)

    tested = pair.combiner.nodes["attribute"] - 2  # the combiner's first two columns are the predictions
    return _through_members(pair, [pair.left, pair.right], rebuild, np.unique(tested[tested >= 0]))


def _through_members(
    whole: Classifier,
    members: Sequence[Classifier],
    rebuild: Callable[[list[Any]], Classifier],
    columns_read: Ints | slice = _NO_COLUMNS,
) -> Contributor:
    """The contributions of `whole`, from those of its `members`.

    `rebuild` makes `whole` again from a stand-in for each member, in their order. `columns_read` are the
    columns of the data that `whole` reads for itself, and not through a member.
    """
    contributors = [contributions_of(member) for member in members]

    def combine(X: Floats, *member_probas: Floats) -> Floats:
        return rebuild(list(map(_StandIn, members, member_probas))).predict_proba(X)

    def contribute(X: Floats) -> Contributions:
        of_members = [contributor(X) for contributor in contributors]
        return propagate(combine, [RawInputs(X, columns_read), *of_members], whole.predict_proba(X))

    return contribute


class _StandIn:
    """Takes a member's place, and answers with the probabilities that it is given."""

    def __init__(self, member: Classifier, proba: Floats) -> None:
        self.decide = member.decide
        self._proba = proba

    def predict_proba(self, X: Floats, rows: Ints | None = None) -> Floats:
        # Leaving out a column's contribution can take a probability below 0.
        return np.maximum(self._proba if rows is None else self._proba[rows], 0)

    def predict(self, X: Floats, rows: Ints | None = None) -> Ints:
        return self.decide(self.predict_proba(X, rows))
