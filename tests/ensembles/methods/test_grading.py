"""Grading."""

import numpy as np
import pytest

from c45ens.ensembles import SingleTree
from c45ens.ensembles.methods.grading import GRADES, Graded
from tests.ensembles.samples import constant, numeric, task_of


def test_with_perfect_graders_one_right_member_is_enough():
    data = numeric(range(30), np.repeat([0, 1, 2], 10), ("a", "b", "c"))
    labels = [0, 0, 1, 2]
    graders = [task_of(data.relabel(data.y == label, GRADES)).tree() for label in labels]
    model = Graded([SingleTree(constant(label)) for label in labels], graders, np.ones(3))
    np.testing.assert_array_equal(model.predict(data.X), data.y)


@pytest.mark.parametrize(
    ("tenths_right", "expected"),
    [((6, 4, 4), [1, 0, 0]), ((4, 3, 3), [0.4, 0.6, 0]), ((0, 0, 0), [1 / 3, 2 / 3, 0])],
)
def test_members_graded_right_vote_or_else_all(tenths_right, expected):
    graders = [task_of(numeric([0] * 10, np.arange(10) < n, GRADES)).tree() for n in tenths_right]
    model = Graded([SingleTree(constant(label)) for label in (0, 1, 1)], graders, np.ones(3))
    np.testing.assert_allclose(model.predict_proba(np.zeros((1, 1))), [expected])
