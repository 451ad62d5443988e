"""Stacking, grading, and arbiter and combiner trees."""

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.ensembles import METHODS, Method, SingleTree, make_learner
from c45ens.ensembles.methods import bases, stacking
from c45ens.ensembles.methods.grading import GRADES, Graded
from c45ens.ensembles.methods.hierarchies import Arbitration
from tests.ensembles.samples import fitted, mixed, numeric, same_model, task_of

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
    final, answers = bases.learn_bases(task_of(DATA), bases.BaseOptions(bases="recaller,naive-bayes"))
    assert (answers[:, 0] == [0, 1, 0]).all() and final[0].seen.all()


def test_folds_are_stratified():
    folds = task_of(DATA).folds(0, 7)
    counts = np.array([np.bincount(folds[DATA.y == c]) for c in range(3)])
    assert np.ptp(counts, axis=1).max() <= 1 and np.ptp(counts.sum(axis=0)) <= 1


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
    np.testing.assert_allclose(stacking._least_squares(task_of(DATA), answers), expected, atol=0.002)


def constant(label, classes=("a", "b", "c")):
    return task_of(numeric([0], [label], classes)).tree()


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


def test_only_a_method_that_says_so_is_a_base():
    with pytest.raises(
        InputError, match="should each be c45, randomization, bagging, boosting or naive-bayes"
    ):
        make_learner("stacking", {"bases": "c45,stacking"})
