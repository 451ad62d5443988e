"""The table of methods. Configs, `c45ens fit`, the estimators, help text and the tests all read it."""

from collections.abc import Mapping
from dataclasses import dataclass

from c45ens.ensembles.assembly import Fitter, concurrent, sequential, standalone
from c45ens.ensembles.methods import (
    active,
    bagging,
    bases,
    boosting,
    discrepancy,
    grading,
    hierarchies,
    randomization,
    robust,
    single,
    stacking,
    variation,
    windowing,
)
from c45ens.ensembles.options import EnsembleOptions, MethodOptions


@dataclass(frozen=True)
class Method:
    name: str
    title: str  # for tables and figures
    summary: str
    fitter: Fitter
    options: type[MethodOptions] = MethodOptions
    default_size: int | None = None  # None: it takes no ensemble size


# fmt: off
_TABLE = (
    Method("c45", "C4.5", "One tree.", single.c45),
    Method("randomization", "Randomized C4.5", "Each test is drawn from the best few.",
           concurrent(randomization.randomization), randomization.RandomizationOptions, 200),
    Method("bagging", "Bagged C4.5", "Each tree learns from a bootstrap sample.",
           concurrent(bagging.bagging, bags=True), EnsembleOptions, 200),
    Method("boosting", "Adaboosted C4.5", "AdaBoost.M1 by weighting.",
           sequential(boosting.adaboost), EnsembleOptions, 100),
    Method("robust", "Robust C4.5", "Finds suspect labels, and boosts on the others.",
           sequential(robust.robust), EnsembleOptions, 200),
    Method("boosting-sampling", "AdaBoost by sampling", "AdaBoost.M1 on samples drawn by the weights.",
           sequential(boosting.adaboost_by_sampling), EnsembleOptions, 100),
    Method("arc-x4", "Arc-x4", "A case that k trees missed weighs 1 + k^4.",
           sequential(boosting.arc_x4), boosting.ArcOptions, 100),
    Method("limited-discrepancy", "Limited discrepancy", "Each tree has only a few random tests.",
           concurrent(discrepancy.limited_discrepancy), discrepancy.DiscrepancyOptions, 200),
    Method("subspace", "Random subspaces", "Each tree sees a random subset of the attributes.",
           concurrent(variation.subspace), variation.SubspaceOptions, 200),
    Method("varied-settings", "Varied settings", "Each tree is grown and pruned with other settings.",
           concurrent(variation.varied_settings), EnsembleOptions, len(variation.GRID)),
    Method("windowing", "Windowing", "One tree, from a sample that grows by its own mistakes.",
           windowing.windowing, windowing.WindowingOptions),
    Method("loss-ratio", "Loss-ratio C4.5", "One tree for two classes with unequal costs.",
           single.c45, single.LossRatioOptions),
    Method("uncertainty-sampling", "Uncertainty sampling", "C4.5 asks for the labels it is least sure of.",
           standalone(active.uncertainty_sampling), active.SamplingOptions),
    Method("heterogeneous-sampling", "Heterogeneous sampling", "Naive Bayes asks for labels; C4.5 learns.",
           standalone(active.heterogeneous_sampling), active.SamplingOptions),
    Method("random-sampling", "Random sampling", "Labels are asked for at random: the baseline.",
           standalone(active.random_sampling), active.SamplingOptions),
    Method("stacking", "Stacking", "A meta-learner combines the base learners' answers.",
           standalone(stacking.stacking), stacking.StackingOptions),
    Method("grading", "Grading", "The base learners that are predicted to be right vote.",
           standalone(grading.grading), bases.BaseOptions),
    Method("arbiter-tree", "Arbiter tree", "Trees on disjoint parts; arbiters settle their disputes.",
           standalone(hierarchies.arbiter_tree), hierarchies.ArbiterOptions),
    Method("combiner-tree", "Combiner tree", "Trees on disjoint parts; trees combine them in pairs.",
           standalone(hierarchies.combiner_tree), hierarchies.CombinerOptions),
)
# fmt: on

METHODS: Mapping[str, Method] = {method.name: method for method in _TABLE}
