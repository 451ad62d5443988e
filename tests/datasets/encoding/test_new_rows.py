"""Rows to classify: their precision, and columns with no names."""

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier
from c45ens.datasets.loading import read_rows
from tests.datasets.files import encode, encode_rows


@pytest.mark.filterwarnings("ignore:For want of names:c45ens.NoticeWarning")
@pytest.mark.parametrize("seed", range(5))
def test_float32_and_float64_rows_get_the_same_predictions(tmp_path, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.integers(-20, 20, (200, 3)) / [10, 7e5, 3e-9], columns=[*"pqr"])
    X, y = X.mask(random.random(X.shape) < 0.05), random.integers(0, 3, 200)
    for frame in (X, X.assign(w=random.choice([*"uv"], 200))):
        narrow = [
            frame.astype(dict.fromkeys("pqr", kind)) for kind in ("float32", "Float32", "float[pyarrow]")
        ]
        narrow.append(frame.astype({"q": "float32"}))
        expected = C45Classifier(prune=False).fit(frame, y).predict_proba(frame)
        narrow[0].to_parquet(file := tmp_path / "new.parquet")
        for trained in (frame, narrow[0], narrow[-1]):
            tree = C45Classifier(prune=False).fit(trained, y)
            for rows in (frame, *narrow, *([narrow[0].to_numpy()] if frame is X else [])):
                np.testing.assert_array_equal(tree.predict_proba(rows), expected)
            rows = read_rows(file, tree.model_.schema).X
            np.testing.assert_array_equal(tree.model_.decision_policy.predict_proba(rows), expected)


def test_a_float32_becomes_the_lowest_double_that_rounds_to_it():
    values = np.r_[np.random.default_rng(0).normal(size=500), 1, -1, 0.5, -4].astype(np.float32)[:, None]
    lowest = encode_rows(values, encode(np.array([[0.0], [1.5]]), [0, 1]).schema)
    assert (lowest.astype(np.float32) == values).all()
    assert (np.nextafter(lowest, -np.inf).astype(np.float32) < values).all()


def test_numbered_columns_go_by_position():
    X = np.array([[0, 1], [1, 0]] * 5)
    swapped = pd.DataFrame(X, columns=[1, 0])
    assert C45Classifier().fit(X, X[:, 0]).score(swapped, X[:, 0]) == 1
    assert C45Classifier().fit(swapped, X[:, 0]).score(X, X[:, 0]) == 1
