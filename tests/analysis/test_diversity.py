from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from c45ens.analysis.diversity import CASES_PER_PRODUCT, kappa_error, kappa_matrix


def test_the_worked_example():
    counts = [20, 5, 10, 15]
    predictions = np.array([np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)])
    assert kappa_matrix(predictions)[0, 1] == pytest.approx(0.4)


@pytest.mark.parametrize(("cases", "classes"), [(30, 2), (60, 25), (3 * CASES_PER_PRODUCT, 3)])
def test_every_pair_agrees_with_scikit_learn(cases, classes):
    random = np.random.default_rng(0)
    truth = random.integers(classes, size=cases)
    noise = random.integers(classes, size=(4, cases))
    predictions = np.where(random.random((4, cases)) < 0.6, truth, noise).astype(np.uint8)
    points = kappa_error(predictions, truth)
    pairs = list(combinations(predictions, 2))
    assert points.kappa == pytest.approx([cohen_kappa_score(*pair) for pair in pairs])
    assert points.error == pytest.approx([np.mean(np.array(pair) != truth) for pair in pairs])


def test_members_that_give_one_constant_class_have_kappa_one_and_no_point_is_lost():
    points = kappa_error(np.array([[1, 1, 1], [1, 1, 1], [0, 0, 0]]), np.array([1, 1, 0]))
    assert points.kappa.tolist() == [1, 0, 0]
