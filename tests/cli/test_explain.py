"""`c45ens explain`, and the estimators' `explain`, which must agree with it."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from c45ens import (
    C45Classifier,
    load_model,
    read_data,
)
from c45ens.inspection import explainer
from tests.samples import c45ens
from tests.tree.golf import GOLF


@pytest.fixture
def golf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("golf.csv").write_text(GOLF)
    Path("new.csv").write_text(
        "id,outlook,temperature,humidity,windy\n=a(),sunny,70,70,true\nb,,70,90,false\n"
    )
    c45ens("fit", "golf.csv", "-o", "m")
    return read_data("golf.csv", "play")


def test_golf_on_paper(golf):
    X, y = golf
    why = C45Classifier().fit(X, y).explain(X.iloc[[8, 5]].set_axis(["mon", "tue"]))
    assert why.index.tolist() == [("mon", "no"), ("mon", "yes"), ("tue", "no"), ("tue", "yes")]
    assert why.columns.tolist() == [*X.columns, "base", "reason"]
    *figures, reason = why.loc["mon", "yes"]
    assert figures == pytest.approx([2 / 5 - 9 / 14, 0, 1 - 2 / 5, 0, 9 / 14])
    assert reason == "outlook = sunny and humidity <= 75 -> yes (2 of 2 cases)"


def test_text_gives_the_fractions_of_an_unknown_value(golf):
    text = c45ens("explain", "m", "new.csv", "--row", 2).stdout
    assert text.startswith("Row 2: yes, with probability 0.643\n")
    assert (
        "35.7% of the row: outlook unknown (35.7% as = sunny) humidity > 75 -> no (3 of 3 cases)"
        in " ".join(text.split())
    )
    # Humidity takes 5/14 of the row from 2/5 to 0.
    assert ["humidity", "=", "90", "-0.143", "+0.143"] in [line.split() for line in text.splitlines()]


@pytest.mark.parametrize("method", ["c45", "boosting"])
def test_csv_equals_python_in_blocks_of_any_size(golf, method, monkeypatch):
    c45ens("fit", "golf.csv", "-o", "m", "--method", method)
    estimator, X = load_model("m"), golf[0]
    expected = estimator.explain(X)
    monkeypatch.setattr(explainer, "BLOCK_CONTRIBUTIONS", 30)
    pd.testing.assert_frame_equal(estimator.explain(X), expected)
    printed = pd.read_csv(io.StringIO(c45ens("explain", "m", "golf.csv").stdout))
    printed = printed.assign(row=printed["row"] - 1).set_index(["row", "class"]).sort_index()
    pd.testing.assert_frame_equal(printed[expected.columns], expected, check_index_type=False)
    np.testing.assert_allclose(printed["probability"].unstack(), estimator.predict_proba(X), atol=1e-11)
    assert printed["prediction"].iloc[::2].tolist() == estimator.predict(X).tolist()


@pytest.mark.parametrize("command", ["explain", "predict"])
def test_a_long_file_shows_progress(golf, command, monkeypatch):
    assert "/14 rows" not in c45ens(command, "m", "golf.csv").stderr
    for name in "inspection.explainer.BLOCK_CONTRIBUTIONS", "models.model.BLOCK_SCORES":
        monkeypatch.setattr(f"c45ens.{name}", 2)
    for name in "_QUIET_SECONDS", "_LOG_SECONDS":
        monkeypatch.setattr(f"c45ens.cli.progress.{name}", -1)
    assert f"{command}: 50%, 7/14 rows" in c45ens(command, "m", "golf.csv").stderr


def test_text_stays_text_and_names_do_not_clash(golf):
    Path("odd.csv").write_text(GOLF.replace("outlook", "=look()").replace("windy", "base"))
    c45ens("fit", "odd.csv", "-o", "odd")
    header, line, *_ = c45ens("explain", "odd", "odd.csv", "--keep", "humidity").stdout.splitlines()
    assert header.split(",") == [
        *("input_humidity", "row", "prediction", "class", "probability"),
        *("'=look()", "temperature", "humidity", "input_base", "base", "reason"),
    ]
    assert line.startswith("85,1,no,") and ",'=look() = sunny and" in line


@pytest.mark.parametrize("number", [0, 3])
def test_a_row_that_is_not_there(golf, number):
    error = c45ens("explain", "m", "new.csv", "--row", number, status=1).stderr
    assert "new.csv" in error and f"2 rows, and no row {number}" in error


def test_float32_values_are_shown_as_the_file_has_them(tmp_path):
    frame = pd.DataFrame({"dose": [0.1, 0.2] * 4, "y": ["low", "high"] * 4})
    train, new, model = (tmp_path / name for name in ("train.csv", "new.parquet", "model"))
    frame.to_csv(train, index=False)
    frame.astype({"dose": "float32"}).to_parquet(new)
    c45ens("fit", train, "-o", model)
    assert "dose = 0.2 " in c45ens("explain", model, new, "--row", 2).stdout
    assert c45ens("predict", model, new, "--keep", "dose").stdout.split()[1:3] == ["0.1,low", "0.2,high"]


def test_a_probability_that_costs_have_moved_is_named_so(tmp_path):
    (path := tmp_path / "data.csv").write_text("x,y\n1,no\n2,yes\n3,no\n")
    c45ens("fit", path, "--cost", "yes:no=6", "-o", tmp_path / "model")
    printed = c45ens("explain", tmp_path / "model", path, "--row", 1).stdout
    assert printed.startswith("Row 1: yes, with cost-weighted probability 0.750")  # 6 x 1 against 2


@pytest.mark.parametrize("method", ["c45", "bagging"])
def test_costs_that_are_all_1_change_no_explanation(golf, method):
    c45ens("fit", "golf.csv", "--method", method, "-o", "plain")
    c45ens("fit", "golf.csv", "--method", method, "--cost", "yes:no=1", "-o", "ones")
    for flags in ["--row", 1], []:
        expected = c45ens("explain", "plain", "golf.csv", *flags).stdout
        assert c45ens("explain", "ones", "golf.csv", *flags).stdout == expected
