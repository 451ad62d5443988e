"""Planted wrong labels are found, and real outcomes are not passed off as mistakes."""

import numpy as np
import pandas as pd
import pytest

from c45ens import NoticeWarning, RobustC45Classifier, load_model, save_model
from c45ens.experiment.splits import corrupt
from tests.ensembles.samples import fitted, numeric
from tests.samples import c45ens

pytestmark = pytest.mark.filterwarnings("error")


def clusters(n, n_classes=2, noise=0.0, seed=0):
    """Well separated classes, and the rows whose label was changed."""
    y = (np.arange(n) % n_classes).astype(np.int32)
    X = np.random.default_rng(seed).normal(size=(n, 4)) + 4 * y[:, None]
    noisy = corrupt(y, noise, seed)
    return numeric(X, noisy, tuple("abcdefgh"[:n_classes])), set(np.flatnonzero(noisy != y).tolist())


@pytest.mark.parametrize(
    ("n_rows", "n_classes", "noise"),
    [(600, 2, 0.05), (600, 2, 0.2), (600, 5, 0.05), (600, 5, 0.2), (60_000, 2, 0.1)],
)
def test_planted_wrong_labels_are_found_and_counted(n_rows, n_classes, noise):
    data, planted = clusters(n_rows, n_classes, noise)
    record = fitted("robust", data).record
    found = planted.intersection(record["suspects"])
    assert 2 * len(found) / (len(planted) + len(record["suspects"])) >= 0.9  # F1
    assert record["noise_estimate"] == pytest.approx(noise, abs=0.06)


def test_wrong_labels_are_found_among_rows_that_are_never_held_out():
    """Five sixths of these are not, and the boundary takes enough rounds to fit some of the noise."""
    rng = np.random.default_rng(0)
    X, is_wrong = rng.normal(size=(60_000, 10)), rng.random(60_000) < 0.1
    y = (X[:, 0] * X[:, 1] + X[:, 2] > 0) ^ is_wrong
    found = fitted("robust", numeric(X, y.astype(np.int32), ("a", "b"))).record["suspects"]
    assert 2 * is_wrong[found].sum() / (is_wrong.sum() + len(found)) >= 0.9  # F1


def test_clean_labels_are_not_suspected():
    assert fitted("robust", clusters(300)[0]).record["suspects"] == []


@pytest.mark.parametrize("weight", [1, 1000])
def test_suspects_are_rows_of_the_data_whatever_the_weights(weight):
    data, planted = clusters(200, noise=0.03)
    model = fitted("robust", data, weight * (np.arange(200) >= 80))
    found, trained = model.record["suspects"], {row for row in planted if row >= 80}
    assert trained and set(found[: len(trained)]) == trained and min(found) >= 80


def test_one_class_put_into_another_is_found_with_its_true_label(tmp_path):
    data, _ = clusters(600, 3)
    y, planted = np.array(["a", "b", "c"])[data.y], np.flatnonzero(data.y == 0)[::11]
    y[planted] = "c"
    model = RobustC45Classifier().fit(data.X, y)
    found = model.suspects_
    assert list(found) == ["row", "label", "suggested", "score"] and found.score.is_monotonic_decreasing
    right = found[found.row.isin(planted)]
    assert 2 * len(right) / (len(planted) + len(found)) >= 0.9  # F1
    assert set(zip(right.label, right.suggested, strict=True)) == {("c", "a")}
    save_model(model, tmp_path / "m")
    pd.testing.assert_frame_equal(load_model(tmp_path / "m").suspects_, found)


def test_suspects_have_the_frames_own_index_which_no_file_keeps(tmp_path):
    data, planted = clusters(200, noise=0.02)
    X = pd.DataFrame(data.X, index=[f"patient {999 - row}" for row in range(200)])
    model = RobustC45Classifier().fit(X, data.y)
    assert model.suspects_["row"].to_dict() == {X.index[row]: row for row in planted}
    save_model(model, tmp_path / "m")
    assert b"patient" not in (tmp_path / "m").read_bytes()
    assert set(load_model(tmp_path / "m").suspects_.index) == planted


def test_real_risk_is_listed_only_on_request_and_called_what_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(3000, 3)), columns=list("abc"))
    table["y"] = np.where(rng.random(3000) < 0.04 + 0.8 * (table["a"] > 1.5), "yes", "no")
    table.to_csv("risk.csv", index=False)
    fit = ("fit", "risk.csv", "--target", "y", "--method", "robust", "-o", "m")
    unasked = c45ens(*fit).output + c45ens("show", "m").output
    assert "uspect" not in unasked and "urprising" not in unasked
    said = c45ens(*fit, "--suspects").stderr
    with pytest.warns(NoticeWarning, match=r"\d\d% of class 'yes'.* more likely real outcomes") as notices:
        assert len(load_model("m").suspects_)
    assert str(notices[0].message) in " ".join(said.split())
