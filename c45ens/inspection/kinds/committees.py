"""The contributions of a tree, and of a committee of trees, by path attribution.

A committee's scores are a weighted sum of what its trees' leaves say, so their contributions are the same
sum of the trees' own. Whatever turns those scores into probabilities is one step for `propagate`.
"""

from collections.abc import Sequence

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.threads import checkpoint
from c45ens.ensembles import Committee, SingleTree
from c45ens.ensembles._leaves import likelihood_ratios
from c45ens.ensembles.classifier import cost_weighted
from c45ens.ensembles.committee import Scoring
from c45ens.inspection.explain._paths import Attribution
from c45ens.inspection.explain.contributions import Contributions, Contributor, propagate
from c45ens.inspection.kinds.generic import contributions_of
from c45ens.tree import Tree, vote

LeafScores = tuple[Ints, Ints, Floats]  # parallel arrays: a node (ascending), a class, and its score there


@contributions_of.register
def _tree_contributions(single: SingleTree) -> Contributor:
    attribute_paths = path_attribution([single.tree], np.ones(1), "distribution")
    costs = single.tree.costs  # those of a loss ratio, which the tree itself applies
    if costs is None:
        return lambda X: attribute_paths(X).adjusted_to(single.predict_proba(X))

    def apply_costs(proba: Floats) -> Floats:
        return cost_weighted(np.maximum(proba, 0), np.diag(costs))

    return lambda X: propagate(apply_costs, [attribute_paths(X)], single.predict_proba(X))


@contributions_of.register
def _committee_contributions(committee: Committee) -> Contributor:
    scores_are_logs = committee.scoring == "likelihood"
    votes = committee.votes if scores_are_logs else committee.votes / committee.votes.sum()
    attribute_paths = path_attribution(committee.trees, votes, committee.scoring)

    # A tree casts one whole vote for a row that an unknown value splits among leaves, and that is not the
    # mean of those leaves' votes. So the contributions of votes have to be adjusted to the real totals.
    # Only a plain committee's scores are its probabilities: a subclass may transform them, as by calibration.
    if type(committee) is Committee and not scores_are_logs:
        return lambda X: attribute_paths(X).adjusted_to(committee.predict_proba(X))

    def to_proba(scores: Floats) -> Floats:
        if scores_are_logs:
            return committee.proba(scores + committee.starting_scores(1))
        return committee.proba(np.maximum(scores, 0))

    def contribute(X: Floats) -> Contributions:
        scores = attribute_paths(X)
        if committee.scoring == "vote":
            scores = scores.adjusted_to(vote(committee.trees, votes, X, None))
        return propagate(to_proba, [scores], committee.predict_proba(X))

    return contribute


def path_attribution(trees: Sequence[Tree], votes: Floats, scoring: Scoring) -> Contributor:
    """The contributions to the sum of the trees' leaf scores, each tree weighted by its vote."""
    attributions = []
    for tree, weight in zip(trees, votes, strict=True):
        checkpoint()
        if weight:
            nodes, labels, scores = _LEAF_SCORES[scoring](tree)
            attributions.append(Attribution(tree, nodes, labels, weight * scores))
    base = np.sum([attribution.base for attribution in attributions], axis=0)

    def contribute(X: Floats) -> Contributions:
        by_column = np.zeros((*X.shape, len(base)))
        for attribution in attributions:
            attribution.add(X, by_column)
        return Contributions.summed(base, by_column)

    return contribute


def _leaf_votes(tree: Tree) -> LeafScores:
    """Each leaf gives 1 to the class that it predicts."""
    leaves = np.flatnonzero(tree.nodes["n_children"] == 0)
    return leaves, tree.nodes["prediction"][leaves], np.ones(len(leaves))


def _leaf_log_likelihoods(tree: Tree) -> LeafScores:
    """Each leaf gives every class its log likelihood ratio."""
    leaves = np.flatnonzero(tree.nodes["n_children"] == 0)
    n_leaves, n_classes = len(leaves), tree.n_classes
    one_row_per_leaf = np.arange(n_leaves), leaves, np.ones(n_leaves)  # in the form of `Tree.reach`
    ratios = likelihood_ratios(tree, one_row_per_leaf, n_leaves, 1.0)
    return leaves.repeat(n_classes), np.tile(np.arange(n_classes), n_leaves), np.log(ratios).ravel()


def _leaf_distributions(tree: Tree) -> LeafScores:
    """Each leaf gives each of its classes its share of the leaf's cases. `Attribution` skips other nodes."""
    nodes = tree.nodes
    # A node has an entry per class that it holds. An empty leaf has one, which gives 1 to its label.
    owners = np.arange(len(nodes)).repeat(np.maximum(nodes["n_classes"], 1))
    labels = nodes["label"][owners]
    shares = np.ones(len(owners))
    has_cases = nodes["n_classes"][owners] > 0
    labels[has_cases] = tree.class_weights["label"]
    shares[has_cases] = tree.class_weights["weight"] / nodes["weight"][owners[has_cases]]
    return owners, labels, shares


_LEAF_SCORES = {"vote": _leaf_votes, "likelihood": _leaf_log_likelihoods, "distribution": _leaf_distributions}
