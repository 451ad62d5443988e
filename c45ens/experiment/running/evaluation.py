"""Computing one cell: add noise, split, fit, and record the answers on the test rows."""

from dataclasses import replace

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import Classifier, DecisionPolicy, Learner, fit, fit_both
from c45ens.ensembles.costs import from_matrix
from c45ens.ensembles.decision import cheapest
from c45ens.experiment.cell import Cell, Outcome
from c45ens.experiment.design import CellSpec, RivalSpec
from c45ens.experiment.external.rival_fitting import rival_answers
from c45ens.experiment.splits import Partition, derive_seed, divide, make_partition, most_folds


def evaluate(spec: CellSpec, clean: Dataset) -> Cell:
    settings, cell = spec.settings, spec.id
    partition = make_partition(
        clean,
        settings.seed,
        cell.noise,
        settings.evaluation.folds,
        cell.repeat,
        cell.fold,
        spec.domain.noise_kind,
    )
    rows = partition.test
    tested = clean if settings.evaluation.test_labels == "clean" else partition.data
    truth = tested.y[rows]
    # The name alone, so that a method's variants and sizes share their draws.
    seed = derive_seed(partition.seed, spec.method.name)
    selected, costs = None, None if spec.domain.costs is None else np.array(spec.domain.costs)
    if isinstance(method := spec.method.settings, RivalSpec):
        prediction, proba, members = rival_answers(spec.method, partition.data, partition.train, rows, seed)
        if costs is not None and proba is not None:
            prediction = cheapest(proba, costs)
        size, errors = len(members), np.count_nonzero(prediction != truth)
        members = members if size > 1 else prediction[None]
        # How it would combine fewer members is its own affair, so its one stage is the whole.
        outcome = Outcome(
            prediction, members, np.array([size]), np.array([errors]), "members", {}, size, proba
        )
        # Its key leaves out `pruning`, so nothing here may depend on that.
        outcomes = {"unpruned": outcome}
    else:
        learner = replace(method.learner, costs=from_matrix(costs, clean.schema.classes))
        classifiers = _fit(learner, partition, settings.pruning, seed)
        outcomes = {side: _test(classifier, tested, rows, costs) for side, classifier in classifiers.items()}
        if settings.pruning == "inner-cv":
            selected = _select(learner, partition, settings.evaluation.inner_folds, seed, costs)
    return Cell(rows, truth, int(partition.train.sum()), int(partition.corrupted.sum()), outcomes, selected)


def _fit(learner: Learner, partition: Partition, pruning: str, seed: int) -> dict[str, Classifier]:
    weights = partition.data.training_weights(partition.train)
    watch = partition.corrupted if partition.corrupted.any() else None
    if pruning in ("pruned", "unpruned"):
        return {
            pruning: fit(learner, partition.data, weights, seed=seed, prune=pruning == "pruned", watch=watch)
        }
    pruned, unpruned = fit_both(learner, partition.data, weights, seed=seed, watch=watch)
    return {"pruned": pruned, "unpruned": unpruned}


def _test(classifier: Classifier, data: Dataset, rows: Ints, costs: Floats | None) -> Outcome:
    held_out = DecisionPolicy(classifier, costs).predict_held_out(data.X, rows)
    return Outcome(
        prediction=held_out.prediction,
        member_predictions=held_out.member_predictions,
        stages=held_out.stages,
        staged_errors=np.count_nonzero(held_out.staged_predictions != data.y[rows], axis=1),
        stage_unit=held_out.stage_unit,
        record=classifier.record,
        members=classifier.n_members,
        proba=held_out.proba,
    )


def _select(learner: Learner, partition: Partition, n_folds: int, seed: int, costs: Floats | None) -> str:
    """Pruned or unpruned, by a cross-validation inside the training rows. A tie goes to the smaller trees."""
    data = partition.data
    n_folds = min(n_folds, most_folds(data, partition.train))  # groups or early dates may be few
    if n_folds < 2:
        return "pruned"
    folds = divide(data, partition.train, n_folds, derive_seed(partition.seed, "inner folds"))
    paid = np.zeros(2)
    for fold in range(n_folds):
        rows, weights = folds.test(fold), data.training_weights(partition.train & folds.train(fold))
        both = fit_both(learner, data, weights, seed=derive_seed(seed, "inner", fold))
        for side, classifier in enumerate(both):
            truth, said = data.y[rows], DecisionPolicy(classifier, costs).predict(data.X, rows)
            paid[side] += np.sum(truth != said if costs is None else costs[truth, said])
    return "pruned" if paid[0] <= paid[1] else "unpruned"
