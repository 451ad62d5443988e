"""How a committee decides, and how out-of-bag votes add up."""

import numpy as np
import pytest

from c45ens.ensembles import Committee, OutOfBagVotes
from tests.ensembles.samples import numeric, task_of


@pytest.mark.parametrize(("class_weights", "winner"), [([1, 5, 9], 2), ([1, 9, 5], 1), ([9, 5, 5], 1)])
def test_a_tied_vote_goes_to_the_commonest_class_and_then_the_first(class_weights, winner):
    leaves = [task_of(numeric([0], [label], classes=("a", "b", "c"))).tree() for label in (2, 1)]
    committee, X = Committee(leaves, np.ones(2), np.array(class_weights, dtype=float)), np.zeros((1, 1))
    assert committee.predict(X).tolist() == [winner]
    assert committee.predict_held_out(X).staged_predictions.tolist() == [[2], [winner]]


@pytest.mark.parametrize("order", "CF")
def test_out_of_bag_votes_add_up_in_either_layout(order):
    votes = OutOfBagVotes(np.ones((3, 2), order=order))
    votes.add(np.array([0, 2]), np.array([[0.25, 0.75], [1, 0]]))
    votes.add_vote(np.array([2]), np.array([1]), 3.0)
    assert votes.scores.tolist() == [[1.25, 1.75], [1, 1], [2, 4]]
    assert votes.has_votes.tolist() == [True, False, True]
