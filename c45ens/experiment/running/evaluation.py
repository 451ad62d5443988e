"""Computing one cell: add noise, split, fit, and record the answers on the test rows."""

import numpy as np

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles import Classifier, Learner, fit, fit_both
from c45ens.experiment.cell import Cell, Outcome
from c45ens.experiment.config.method_entries import learner_of
from c45ens.experiment.design import CellSpec
from c45ens.experiment.running.rival_fitting import rival_predictions
from c45ens.experiment.splits import Partition, derive_seed, make_partition, stratify


def evaluate(task: CellSpec, clean: Dataset) -> Cell:
    settings, cell = task.settings, task.id
    split = make_partition(
        clean, settings.seed, cell.noise, settings.evaluation.folds, cell.repeat, cell.fold
    )
    rows = np.flatnonzero(~split.train)
    truth = split.data.y[rows]
    # The name alone, so that a method's variants and sizes share their draws.
    seed = derive_seed(split.seed, task.method.name)
    if task.method.is_rival:
        prediction = rival_predictions(task.method, split.data, split.train, rows, seed)
        errors = np.count_nonzero(prediction != truth)
        outcome = Outcome(prediction, prediction[None], np.array([1]), np.array([errors]), "members", {})
        # Its key leaves out `pruning`, so nothing here may depend on that.
        outcomes, selected = {"unpruned": outcome}, None
    else:
        classifiers = _fit(learner_of(task.method), split, settings.pruning, seed)
        outcomes = {side: _test(classifier, split.data, rows) for side, classifier in classifiers.items()}
        selected = _select(task, split, seed) if settings.pruning == "inner-cv" else None
    return Cell(rows, truth, int(split.train.sum()), int(split.corrupted.sum()), outcomes, selected)


def _weights(data: Dataset, train: Bools) -> Floats:
    return train.astype(np.float64) if data.weights is None else train * data.weights


def _fit(learner: Learner, split: Partition, pruning: str, seed: int) -> dict[str, Classifier]:
    weights = _weights(split.data, split.train)
    watch = split.corrupted if split.corrupted.any() else None
    if pruning in ("pruned", "unpruned"):
        return {pruning: fit(learner, split.data, weights, seed=seed, prune=pruning == "pruned", watch=watch)}
    pruned, unpruned = fit_both(learner, split.data, weights, seed=seed, watch=watch)
    return {"pruned": pruned, "unpruned": unpruned}


def _test(classifier: Classifier, data: Dataset, rows: Ints) -> Outcome:
    trial = classifier.trial(data.X, rows)
    return Outcome(
        prediction=trial.prediction,
        member_predictions=trial.member_predictions,
        stages=trial.stages,
        staged_errors=np.count_nonzero(trial.staged_predictions != data.y[rows], axis=1),
        stage_unit=trial.stage_unit,
        record=classifier.record,
        members=classifier.n_members,
    )


def _select(task: CellSpec, split: Partition, seed: int) -> str:
    """Pruned or unpruned, by a cross-validation inside the training rows. A tie goes to the smaller trees."""
    learner, data, n_folds = learner_of(task.method), split.data, task.settings.evaluation.inner_folds
    folds = np.full(len(data), -1)
    folds[split.train] = stratify(data.y[split.train], n_folds, derive_seed(split.seed, "inner folds"))
    errors = np.zeros(2, dtype=np.int64)
    for fold in range(n_folds):
        rows = np.flatnonzero(folds == fold)
        weights = _weights(data, split.train & (folds != fold))
        both = fit_both(learner, data, weights, seed=derive_seed(seed, "inner", fold))
        errors += [np.count_nonzero(classifier.predict(data.X, rows) != data.y[rows]) for classifier in both]
    return "pruned" if errors[0] <= errors[1] else "unpruned"
