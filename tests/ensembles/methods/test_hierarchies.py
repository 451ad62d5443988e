"""Arbiter trees and combiner trees."""

import numpy as np
import pytest

from c45ens.ensembles import SingleTree
from c45ens.ensembles.methods.hierarchies import Arbitration
from tests.ensembles.samples import constant, fitted, mixed, same_model

DATA = mixed(200, noise=0.2)


def nodes(model):
    yield model
    if not isinstance(model, SingleTree):
        yield from nodes(model.left)
        yield from nodes(model.right)


@pytest.mark.parametrize("method", ["arbiter-tree", "combiner-tree"])
@pytest.mark.parametrize("parts", [2, 5, 8])
def test_parts_share_out_the_cases_and_are_joined_in_pairs(method, parts):
    every = list(nodes(fitted(method, DATA, parts=parts)))
    leaves = [node.tree for node in every if isinstance(node, SingleTree)]
    assert (len(leaves), len(every) - len(leaves)) == (parts, parts - 1)
    np.testing.assert_allclose(sum(tree.distributions[0] for tree in leaves), np.bincount(DATA.y))
    for node in every:
        for tree in getattr(node, "arbiters", None) or [getattr(node, "combiner", None)]:
            assert tree is None or tree.nodes["weight"][0] <= 200 / parts


@pytest.mark.parametrize("method", ["arbiter-tree", "combiner-tree"])
def test_one_part_is_c45(method):
    assert same_model(fitted(method, DATA, parts=1), fitted("c45", DATA))


@pytest.mark.parametrize("rule", [1, 2])
def test_an_arbiter_learns_from_disputes_and_never_overrules_agreement(rule):
    model = fitted("arbiter-tree", DATA, parts=2, rule=rule)
    left, right, arbiter = model.left.predict(DATA.X), model.right.predict(DATA.X), model.arbiters[0]
    np.testing.assert_array_equal(
        model.predict(DATA.X), np.where(left == right, left, arbiter.predict(DATA.X))
    )
    hard = (left != right) | ((left != DATA.y) & (rule == 2))
    assert arbiter.nodes["weight"][0] == min(hard.sum(), 100)


@pytest.mark.parametrize(
    ("children", "arbiters", "label"),
    [((0, 1), (2, 0, 0), 2), ((0, 0), (2, 1, 0), 0), ((0, 0), (2, 1, 2), 1), ((1, 0), (None, None, None), 1)],
)
def test_the_third_rule_and_missing_arbiters(children, arbiters, label):
    model = Arbitration(
        *(SingleTree(constant(c)) for c in children), *(None if a is None else constant(a) for a in arbiters)
    )
    assert model.predict(np.zeros((1, 1))).tolist() == [label]


def test_a_class_combiner_depends_only_on_its_childrens_classes():
    model, X = fitted("combiner-tree", DATA), mixed(500, seed=1).X
    seen = {*zip(model.left.predict(X), model.right.predict(X), model.predict(X), strict=True)}
    assert len(seen) == len({(left, right) for left, right, _ in seen}) > 3
