"""The method `robust`, step by step."""

from collections.abc import Sequence

import numpy as np

from c45ens.common.arrays import Floats, sum_by
from c45ens.common.errors import InputError, Option
from c45ens.common.limits import LIMITS
from c45ens.datasets.schema import Schema
from c45ens.ensembles.calibration import FACTORS
from c45ens.ensembles.classifier import Classifier, as_shares
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import EnsembleOptions, MethodOptions
from c45ens.ensembles.robust._elementary import log
from c45ens.ensembles.robust.blend import Blend, fit_blend
from c45ens.ensembles.robust.boosting import boost
from c45ens.ensembles.robust.classifier import BlendedEnsemble
from c45ens.ensembles.robust.forest import grow_forest
from c45ens.ensembles.robust.packed_trees import PackedTrees, batches
from c45ens.ensembles.robust.suspects import record_suspects
from c45ens.ensembles.robust.training_set import TrainingSet, training_set
from c45ens.ensembles.task import Task
from c45ens.tree import Tree
from c45ens.tree.tree import information_gained

GAIN_DECIMALS = 6  # the last digits of logarithms differ between machines
SET_KEY, BOOSTING_KEY, FOREST_KEY = range(3)


class RobustOptions(MethodOptions):
    """It has none: held-out cases settle what there is to tune."""

    def check(self, schema: Schema) -> None:
        if (n_classes := len(schema.classes)) > (limit := LIMITS["classes for robust"]):
            problem = f"{n_classes:,} classes for robust is past the limit of {limit:,}."
            raise InputError(
                problem, "Use fewer, or another method, as with ", Option("method", "bagging"), "."
            )


def robust(task: Task, options: RobustOptions, prunings: Sequence[bool]) -> list[Classifier]:
    """No tree is pruned, so one classifier serves for all of `prunings`."""
    plain = task.plain
    training = training_set(plain.branch(SET_KEY))
    training.data.rank(task.jobs)
    boosted = boost(plain.branch(BOOSTING_KEY), training)
    forest, blend, held_out_proba = grow_forest(plain.branch(FOREST_KEY), training, boosted.proba)

    boosted_trees, node_scores = zip(*boosted.trees, strict=True)
    factors = np.ones(task.data.n_classes) if task.class_factors is None else task.class_factors
    ensemble = BlendedEnsemble(
        sum_by(training.classes, training.class_weights, task.data.n_classes),
        np.clip(factors[training.classes], *FACTORS),
        training.binning,
        PackedTrees.of(boosted_trees, node_scores),
        len(training.held_out),
        PackedTrees.of(forest),
        blend,
        _gains([boosted_trees, forest], blend, training, len(task.data.schema.attributes)),
    )
    proba = _training_proba(training, boosted.proba, held_out_proba)
    record_suspects(ensemble.record, training, proba, task.data.n_classes)
    return [ensemble] * len(prunings)


def _training_proba(training: TrainingSet, boosted: Floats, held_out_proba: Floats) -> Floats:
    """Each training row's probabilities, by which its label is judged.

    A row that was never held out gets the `boosted` probabilities alone, calibrated on the held-out rows.
    The forest's deep trees have memorized its label, whereas boosting stops before it fits much noise.
    """
    rows = training.held_out_rows
    if len(rows) < len(training):
        scores = log(boosted)
        proba = fit_blend([scores[rows]], training.y[rows], training.cases[rows])(scores)
    else:
        proba = np.empty_like(held_out_proba)
    proba[rows] = held_out_proba
    return proba


def _gains(parts: Sequence[Sequence[Tree]], blend: Blend, training: TrainingSet, n_attributes: int) -> Floats:
    """Each attribute's share of the information gained. Each part counts by its share of the blend."""
    by_column = np.zeros(len(training.binning))
    for trees, share in zip(parts, blend.shares, strict=False):
        gains = [information_gained(batch, len(by_column)) for batch in batches(trees)]
        by_column += share * as_shares(np.sum(gains, axis=0))
    return as_shares(sum_by(training.binning.attributes, by_column, n_attributes)).round(GAIN_DECIMALS)


ROBUST = Method(
    "robust",
    "Robust C4.5",
    "Blends gradient-boosted trees with a randomized forest, and finds surprising labels.",
    robust,
    RobustOptions,
    default_size=300,
    revision=2,
    former_options=EnsembleOptions,
)
