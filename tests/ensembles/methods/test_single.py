"""One tree, with equal costs or a loss ratio."""

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.ensembles import make_learner
from tests.ensembles.samples import fitted, mixed, numeric, same_model


def test_weights_that_sum_to_one_give_a_real_tree():
    assert (
        fitted("c45", mixed(), np.full(120, 1 / 120)).tree.node_count
        == fitted("c45", mixed()).tree.node_count
        > 1
    )


def test_a_loss_ratio_of_one_is_c45():
    data = mixed(n_classes=2)
    assert same_model(fitted("loss-ratio", data, loss_ratio=1), fitted("c45", data))


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"loss_ratio": 2.9}, 1),
        ({"loss_ratio": 3.1}, 0),
        ({"loss_ratio": 0.34, "positive": "a"}, 1),
        ({"loss_ratio": 0.33, "positive": "a"}, 0),
    ],
)
def test_a_leaf_is_positive_above_the_threshold(options, label):
    data = numeric([0] * 8, [0, 1, 1, 1] * 2)
    model = fitted("loss-ratio", data, **options)
    assert model.predict(data.X)[0] == model.predict_proba(data.X)[0].argmax() == label


def test_a_higher_loss_ratio_never_adds_a_positive_leaf():
    data = numeric(np.repeat([0, 1], 40), [0] * 30 + [1] * 10 + [0] * 10 + [1] * 30)
    positives = [fitted("loss-ratio", data, loss_ratio=ratio).predict(data.X).sum() for ratio in (0.1, 1, 10)]
    assert positives == [80, 40, 0]


@pytest.mark.parametrize(("classes", "typed"), [((7, 9), "7"), ((True, False), "true"), (("1", "2"), 1)])
def test_the_positive_class_may_be_typed_as_text_or_a_number(classes, typed):
    options = make_learner("loss-ratio", {"positive": typed}).options
    assert options.positive_index(numeric([0], [0], classes).schema) == 0


def test_a_loss_ratio_is_refused_before_fitting_where_it_has_no_meaning():
    with pytest.raises(InputError, match="two classes"):
        make_learner("loss-ratio").check(mixed().schema)
    with pytest.raises(InputError, match="two classes"):
        make_learner("uncertainty-sampling", {"loss_ratio": 2}).check(mixed().schema)
    with pytest.raises(InputError, match="not a class"):
        make_learner("loss-ratio", {"positive": "Z"}).check(mixed(n_classes=2).schema)
