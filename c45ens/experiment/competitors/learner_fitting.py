"""Fitting a learner on one partition, pruned as the experiment asks, and testing it."""

from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.ensembles import Classifier, DecisionPolicy, Learner, fit, fit_both
from c45ens.ensembles.costs import from_matrix
from c45ens.experiment.cell import PRUNINGS, Outcome, count_errors
from c45ens.experiment.competitors.interface import FitResult, FitSettings
from c45ens.experiment.hashing import derive_seed
from c45ens.experiment.splits import Partition, make_folds, most_folds


def fit_learner(learner: Learner, partition: Partition, settings: FitSettings) -> FitResult:
    learner = replace(learner, costs=from_matrix(settings.costs, partition.data.schema.classes))
    outcomes = {
        pruning: _test(classifier, partition, settings.costs)
        for pruning, classifier in _fit(learner, partition, settings).items()
    }
    if settings.pruning == "inner-cv":
        return FitResult(outcomes, _select_pruning(learner, partition, settings))
    return FitResult(outcomes)


def _fit(learner: Learner, partition: Partition, settings: FitSettings) -> dict[str, Classifier]:
    """A classifier for each pruning that the cell stores. Both are stored where one is chosen later."""
    data, seed = partition.data, settings.seed
    weights = partition.training_weights()
    # Boosting records how much of its weight falls on the rows whose labels the noise changed.
    watch = partition.corrupted if partition.corrupted.any() else None
    if settings.pruning in PRUNINGS:
        prune = settings.pruning == "pruned"
        return {settings.pruning: fit(learner, data, weights, seed=seed, prune=prune, watch=watch)}
    pruned, unpruned = fit_both(learner, data, weights, seed=seed, watch=watch)
    return {"pruned": pruned, "unpruned": unpruned}


def _test(classifier: Classifier, partition: Partition, costs: Floats | None) -> Outcome:
    held_out = DecisionPolicy(classifier, costs).predict_held_out(partition.data.X, partition.test.rows)
    return Outcome(
        prediction=held_out.prediction,
        member_predictions=held_out.member_predictions,
        stages=held_out.stages,
        staged_errors=count_errors(held_out.staged_predictions, partition.truth, partition.test_weights),
        stage_unit=held_out.stage_unit,
        record=classifier.record,
        members=classifier.n_members,
        proba=held_out.proba,
    )


def _select_pruning(learner: Learner, partition: Partition, settings: FitSettings) -> str:
    """Pruned or unpruned, by a cross-validation inside the training rows. A tie goes to the smaller trees."""
    data, costs = partition.data, settings.costs
    n_folds = min(settings.inner_folds, most_folds(data, partition.train))  # groups or early dates may be few
    if n_folds < 2:
        return "pruned"
    folds = make_folds(data, partition.train, n_folds, derive_seed(partition.seed, "inner folds"))
    loss = {"pruned": 0.0, "unpruned": 0.0}
    for fold in range(n_folds):
        weights = partition.training_weights(folds.training_weights(fold))
        both = fit_both(learner, data, weights, seed=derive_seed(settings.seed, "inner", fold))
        rows, test_weights = folds.held_out(fold)
        truth = data.y[rows]
        for pruning, classifier in zip(loss, both, strict=True):
            prediction = DecisionPolicy(classifier, costs).predict(data.X, rows)
            losses = truth != prediction if costs is None else costs[truth, prediction]
            loss[pruning] += np.sum(losses * test_weights)
    return "pruned" if loss["pruned"] <= loss["unpruned"] else "unpruned"
