"""A kind of classifier that defines only what it must works in an estimator and in an experiment."""

import numpy as np
import pytest

from c45ens import EnsembleClassifier, InputError, load_domain, load_model, run_experiment, save_model
from c45ens.ensembles import METHODS, Classifier, Method, standalone, stored_floats
from c45ens.ensembles.classifier import softmax


class NearestMean(Classifier, kind="nearest-mean"):
    def __init__(self, means):
        self.means = means

    def predict_proba(self, X, rows=None):
        X = X if rows is None else X[rows]
        return softmax(-np.nansum((X[:, None] - self.means) ** 2, axis=2))

    def state(self):
        return {"means": self.means}

    @classmethod
    def restore(cls, state, schema):
        return cls(stored_floats(state, "means", len(schema.classes), len(schema.attributes)))


def nearest_mean(task, options):
    X = task.data.X[task.rows]
    return NearestMean(np.array([X[task.y == c].mean(axis=0) for c in range(task.data.n_classes)]))


@pytest.fixture(autouse=True)
def listed_method(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(METHODS, "means", Method("means", "Nearest mean", "", standalone(nearest_mean)))


@pytest.mark.parametrize("costs", [None, [[0, 1, 1], [1, 0, 9], [1, 1, 0]]])
def test_an_estimator_fits_saves_and_loads_it(costs):
    X, y = load_domain("iris")
    estimator = EnsembleClassifier("means", costs=costs).fit(X, y)
    save_model(estimator, "model")
    loaded = load_model("model")
    assert loaded.score(X, y) > 0.7
    np.testing.assert_array_equal(loaded.predict_proba(X), estimator.predict_proba(X))
    assert loaded.feature_importances_.tolist() == [0] * 4
    with pytest.raises(InputError, match="has no tree"):
        loaded.export_dot()


def test_an_experiment_runs_it():
    config = {"domain": "iris", "method": "means", "pruning": "inner-cv", "evaluation": {"folds": 2}}
    folds = run_experiment(config, jobs=1).folds
    assert (folds["members"] == 1).all() and (folds["errors"] < 15).all()
