"""Class labels of any type come back from an estimator as they went in."""

import enum
from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from c45ens import (
    BaggedC45Classifier,
    C45Classifier,
    load_model,
    save_model,
)

Size = enum.Enum("Size", "SMALL LARGE")
DAYS = pd.to_datetime(["2021-01-01", "2020-01-01"])


@pytest.mark.parametrize("labels", [[0, 1, 7], [False, True], [1.0, 2.0], ["NA", "EU", "None"]])
def test_labels_keep_their_type(labels):
    X = np.arange(len(labels)).repeat(10)[:, None]
    predicted = C45Classifier().fit(X, np.repeat(labels, 10)).predict(X[::10]).tolist()
    assert predicted == labels
    assert list(map(type, predicted)) == list(map(type, labels))


@pytest.mark.parametrize(
    "pair",
    [
        pd.cut([12, 7], [5, 10, 15]),
        pd.arrays.IntervalArray.from_breaks([5, 10, 15]),
        DAYS.to_numpy(),
        DAYS.tz_localize("Asia/Tokyo").array,
        DAYS.to_period("M").array,
        np.array([5, 3], dtype="m8[ns]"),
        np.array([date(2021, 1, 1), date(2020, 1, 1)]),
        np.array([b"\xff", b"a"]),
        np.array(list(Size)),
        np.array([7, 3], dtype=">i4"),
        np.array([7, 3], dtype=">f8"),
        np.array(["b", "a"], dtype=">U1"),
    ],
)
def test_labels_come_back_as_they_went_in(pair, tmp_path):
    x = np.repeat([0, 1], 10)
    rows, labels = x[:, None], pair[x]
    bagged = BaggedC45Classifier(3).fit(rows, labels)
    for estimator in (bagged, bagged.estimators_[0]):
        assert list(estimator.predict(rows)) == list(labels)
        assert list(estimator.classes_[estimator.predict_proba(rows).argmax(axis=1)]) == list(labels)
        assert estimator.score(rows, labels) == 1
    save_model(bagged, tmp_path / "m")
    assert len(set(load_model(tmp_path / "m").predict(rows))) == 2


def test_declared_order_breaks_ties_but_columns_are_sorted():
    y = pd.Series(pd.Categorical(["z", "a"] * 4 + ["m"] * 4, ["z", "never", "m", "a"]))
    X = [[0]] * 8 + [[1]] * 4
    tree = C45Classifier().fit(X, y)
    assert tree.classes_.tolist() == ["a", "m", "z"]
    assert tree.predict([[0], [1]]).tolist() == ["z", "m"]
    assert log_loss(y, tree.predict_proba(X)) == pytest.approx(np.log(2) * 8 / 12)
