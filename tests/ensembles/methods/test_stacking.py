"""Stacking, and the base learners that it shares with grading."""

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.ensembles import METHODS, Method, OutOfFold, make_learner
from c45ens.ensembles.methods import bases, stacking
from tests.ensembles.samples import fitted, mixed, numeric, task_of

DATA = mixed(200, noise=0.2)


class Recaller:
    """A base learner that answers with the first class just for the rows that it trained on."""

    def __init__(self, task):
        self.seen = task.weights > 0

    def predict_proba(self, X, rows):
        return np.eye(3)[np.where(self.seen[rows], 0, 1)]


def test_no_meta_row_comes_from_a_model_that_trained_on_it(monkeypatch):
    recaller = Method("recaller", "", "", lambda task, options, prunings: [Recaller(task)], is_base=True)
    monkeypatch.setitem(METHODS, "recaller", recaller)
    final, (*_, answers) = bases.learn_bases(task_of(DATA), bases.BaseOptions(bases="recaller,naive-bayes"))
    assert (answers[:, 0] == [0, 1, 0]).all() and final[0].seen.all()


@pytest.mark.parametrize("meta", ["linear", "c45"])
@pytest.mark.parametrize("inputs", ["distributions", "labels"])
def test_stacking_learns_which_base_to_trust(meta, inputs):
    X = np.random.default_rng(0).random((400, 2))
    data = numeric(X, (X[:, 0] * 4).astype(int) % 2)  # stripes: easy for a tree, not for one normal per class
    model = fitted("stacking", data, bases="naive-bayes,c45", meta=meta, inputs=inputs)
    assert np.mean(model.bases[0].predict(X) == data.y) < 0.7
    assert np.mean(model.predict(X) == data.y) > 0.98


def test_the_linear_meta_learner_is_least_squares():
    answers = np.random.default_rng(0).dirichlet(np.ones(3), size=(200, 2))
    expected = [np.linalg.lstsq(answers[:, :, c], (DATA.y == c).astype(float))[0] for c in range(3)]
    held_out = OutOfFold(np.arange(200), DATA.y, np.ones(200), answers)
    np.testing.assert_allclose(stacking._least_squares(task_of(DATA), held_out), expected, atol=0.002)


def test_only_a_method_that_says_so_is_a_base():
    with pytest.raises(
        InputError, match="should each be c45, randomization, bagging, boosting or naive-bayes"
    ):
        make_learner("stacking", {"bases": "c45,stacking"})
