import csv
import io

import pytest

from c45ens.report.tables.spread import spread_table
from c45ens.report.tables.versus import versus_table, versus_wins_table
from tests.report.invented import command, invent, study


def counts(table, *columns):
    return table.data[list(columns)].to_numpy().tolist()


def test_each_repeat_is_counted_alone(tmp_path):
    errors = {
        ("folds", 0.0, "c45"): [30, 31, 30, 30, 31, 30],
        ("folds", 0.0, "bagging"): [20, 20, 20, 29, 33, 30],
        ("held out", 0.0, "c45"): [30, 30],
        ("held out", 0.0, "bagging"): [10, 50],
    }
    table = spread_table(invent(tmp_path, errors, repeats=2))
    assert table.rows == [["0%", "2", "bagging", "c45", "0 to 2", "0 to 1", "0 to 1", "2-0-0", "0-1-1"]]
    assert counts(table, "repeat", "wins", "losses", "ties") == [[0, 2, 0, 0], [1, 0, 1, 1]]


def test_each_repeat_chooses_its_own_pruning(tmp_path):
    errors = {("one", 0.0, "c45"): [(30, 30)] * 2, ("one", 0.0, "bagging"): [(10, 50), (50, 10)]}
    table = spread_table(invent(tmp_path, errors, repeats=2, pruning="best-on-test"))
    assert counts(table, "wins") == [[1], [1]]


def test_a_spread_needs_repeats(tmp_path):
    invent(tmp_path, study())
    result = command("table", "spread", "--results", tmp_path)
    assert result.exit_code == 1
    assert "repeats: 5" in result.stderr


@pytest.fixture
def baseline(tmp_path):
    invent(tmp_path / "baseline", study(domains=["one", "two", "three"]), indexes={"one": 1})
    return tmp_path / "baseline"


def test_a_run_of_one_method_borrows_its_opponents(tmp_path, baseline):
    errors = {("one", 0.0, "bagging"): [40, 42, 41], ("two", 0.0, "bagging"): [20, 20, 21]}
    scores = invent(tmp_path / "run", errors)
    table = versus_table(scores, baseline=baseline)
    assert [row[1:] for row in table.rows] == [
        ["one", "*0.4100 / 0.2033"],
        ["two", "0.2033 / 0.2033"],
        ["mean of 2", "0.3067 / 0.2033"],
        ["difference", "+0.1033"],
    ]
    assert [row[2:] for row in versus_wins_table(scores, baseline=baseline).rows] == [
        ["bagging", "c45", "1-1-0 / 2-0-0", "1"],
        ["bagging", "randomization", "1-1-0 / 2-0-0", "1"],
        ["boosting", "bagging", "2-0-0 / 2-0-0", "0"],
    ]


def test_an_original_meets_its_stand_in_but_is_not_paired_with_it(tmp_path, baseline):
    errors = {("one-uci", 0.0, "c45"): [10, 11, 10], ("one-uci", 0.0, "bagging"): [20, 20, 20]}
    scores = invent(tmp_path / "run", errors, indexes={"one-uci": 1})
    result = command(
        "table", "versus", "--results", tmp_path / "run", "--baseline", baseline, "--format", "csv"
    )
    first = next(csv.DictReader(io.StringIO(result.stdout)))
    assert (first["domain"], float(first["difference"]), first["p"]) == ("one-uci", pytest.approx(-0.2), "")
    assert [row[2:5] for row in versus_wins_table(scores, baseline=baseline).rows] == [
        ["bagging", "c45", "0-1-0 / 1-0-0"]
    ]


@pytest.mark.parametrize("name", ["versus", "versus-wins"])
def test_runs_with_nothing_in_common_are_refused(tmp_path, baseline, name):
    invent(tmp_path / "run", study(domains=["other"]))
    result = command("table", name, "--results", tmp_path / "run", "--baseline", baseline)
    assert result.exit_code == 1
    assert "in common" in result.stderr
