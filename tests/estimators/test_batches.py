"""A row gets the same answer alone, among many and in blocks, and blocks bound the memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from c45ens import (
    BaggedC45Classifier,
    InputError,
    load_model,
)
from c45ens.estimators import base
from c45ens.models import model
from tests.samples import c45ens, mixed

X, y = mixed(noise=0.1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(left=y).to_csv("data.csv", index=False)


@pytest.mark.parametrize(
    "kinds", [(float, float), (int, float), (np.float32, float), (np.float32, np.float32)]
)
@pytest.mark.parametrize("named", [True, False])
def test_a_few_rows_get_the_answers_that_they_get_among_many(kinds, named):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(50, size=(3000, 2)) / 10, columns=["a", "b"]).mask(
        rng.random((3000, 2)) < 0.1
    )
    as_given = (lambda frame: frame) if named else pd.DataFrame.to_numpy
    model = BaggedC45Classifier(20).fit(as_given(X[:500]), (X.sum(axis=1) + rng.normal(size=3000))[:500] > 5)
    rows = as_given(X.fillna({"a": 0}).astype(dict(zip(X, kinds, strict=True))))
    for answer in (model.predict, model.predict_proba):
        np.testing.assert_array_equal(answer(rows[:40]), answer(rows)[:40])
    with pytest.raises(InputError, match="infinity"):
        model.predict(as_given(X[:1].assign(b=np.inf)))


def test_predicting_many_classes_takes_the_memory_of_a_block():
    x = np.arange(20_000) % 1000
    bagged = BaggedC45Classifier(2).fit(x[:, None], x)
    tracemalloc.start()
    try:
        assert (bagged.predict(x[:, None]) == x).mean() > 0.99
        assert tracemalloc.get_traced_memory()[1] < 40e6  # all the scores would take 160 MB
    finally:
        tracemalloc.stop()


def test_blocks_change_no_answer(monkeypatch):
    c45ens("fit", "data.csv", "-o", "m")

    def answers():
        printed = c45ens("predict", "m", "data.csv", "--proba", "--keep", "size")
        return printed.output, load_model("m").predict_proba(X).tolist()

    whole = answers()
    for module in (base, model):
        monkeypatch.setattr(module, "BLOCK_SCORES", 14)
    assert answers() == whole
