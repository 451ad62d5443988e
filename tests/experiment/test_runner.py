"""Running a plan: what cells hold, which are reused, their order, and those that fail."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import METHODS, fit, make_learner
from c45ens.experiment import design as design_module
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId, Series
from c45ens.experiment.folder.results import Results, find_results
from c45ens.experiment.running.evaluation import evaluate
from c45ens.experiment.running.recomputing import recompute
from c45ens.experiment.running.schedule import Schedule
from c45ens.experiment.splits import make_partition
from tests.experiment.support import (
    SMALL,
    TOYS,
    command,
    finish,
    process,
    run,
    stored_cells,
    summary,
    write,
    write_data,
)


def test_run_prints_the_table_and_stores_sorted_folds():
    result = command("run", write("small.yaml", SMALL))
    assert result.exit_code == 0
    assert "iris" in result.stdout
    assert "48/48 cells" in result.stderr
    results = find_results()
    assert results.folder == Path("results/small")
    keys = ["domain", "noise", "method", "pruning", "repeat", "fold"]
    assert list(results.folds)[:9] == [*keys, "n_test", "errors", "members"]
    assert results.folds.equals(results.folds.sort_values(keys, ignore_index=True))
    tested = results.folds.groupby(keys[:4]).n_test.sum()
    assert (len(tested), set(tested["iris"]), set(tested["labor"])) == (32, {150}, {57})
    for text in (results.config_text, *(path.read_text() for path in results.folder.glob("*.json"))):
        assert str(Path.cwd()) not in text
        assert str(Path(design_module.__file__).parents[2]) not in text


def test_a_cell_holds_what_fitting_its_training_rows_alone_gives():
    results = run(SMALL)
    cell = results.cell("iris", 0.2, "c45", fold=1)
    split = make_partition(load_dataset("iris"), 0, 0.2, 3, 0, 1)
    scrambled = split.data.relabel(np.where(split.train, split.data.y, 0))
    for pruning, outcome in cell.outcomes.items():
        tree = fit(make_learner("c45"), scrambled, split.train * 1.0, seed=0, prune=pruning == "pruned")
        assert outcome.prediction.tolist() == tree.predict(split.data.X, cell.rows).tolist()
    assert cell.truth.tolist() == split.data.y[split.test.rows].tolist()
    assert (cell.n_train, cell.n_corrupted) == (100, split.corrupted.sum())
    boosted = results.cell("iris", 0.2, "boosting", fold=1).outcomes["pruned"]
    assert boosted.record["watched_weight"][0] == pytest.approx(cell.n_corrupted / 100, abs=1e-4)


def test_the_summary_agrees_with_the_cells_and_methods_share_folds():
    results = run(SMALL)
    for row in results.folds.itertuples():
        cell = results.cell(row.domain, row.noise, row.method, fold=row.fold)
        outcome = cell.outcomes[row.pruning]
        _, _, truth, prediction, *_ = results.predictions(row.domain, row.noise, row.method, row.pruning)[
            row.fold
        ]
        assert (truth == results.cell(row.domain, row.noise, "c45", fold=row.fold).truth).all()
        assert (prediction == outcome.prediction).all()
        assert row.errors == (truth != prediction).sum() == outcome.staged_errors[-1]
        assert outcome.member_predictions.shape == (row.members, row.n_test)
        as_good = [
            stage for stage, e in zip(outcome.stages, outcome.staged_errors, strict=True) if e <= row.errors
        ]
        assert row.converged_at == as_good[0]


def test_workers_and_subsets_do_not_change_a_byte():
    run(SMALL, "one", jobs=1)
    run(SMALL, "two", jobs=2)
    run(SMALL, "part", only=["LABOR"])
    assert summary("one") == summary("two")
    whole, part = (Path(name, "folds.csv").read_text().splitlines() for name in ("one", "part"))
    assert part[1:] == [line for line in whole if line.startswith("labor,")]


def test_a_cell_recurs_in_a_smaller_config():
    large = run(SMALL, "large")
    for name in ("bagging", "boosting", "randomization"):
        method = {"name": name, "label": "x", "ensemble_size": 3}
        config = {"domain": "labor", "method": method, "noise": 0.2, "evaluation": {"folds": 3}}
        members = run(config).cell("labor", 0.2, "x", fold=2).outcomes["pruned"].member_predictions
        expected = large.cell("labor", 0.2, name, fold=2).outcomes["pruned"].member_predictions
        assert members.tolist() == expected[:3].tolist()


def test_reordering_relabelling_or_spelling_out_recomputes_nothing():
    before = summary(run(SMALL).folder)
    reordered = SMALL.replace("[iris, labor]", "[labor, iris]").replace("c45, bagging", "bagging, c45")
    spelt = reordered.replace("randomization", "{name: randomization, pool: 20}") + "tree: {confidence: 0.25}"
    assert run(spelt, jobs=2).computed == 0
    for name in ("folds.csv", "predictions.npz"):
        assert summary("out")[name] == before[name]
    assert not Path("out/earlier").exists()
    assert run(SMALL.replace("c45,", "{name: c45, label: tree},")).computed == 0
    assert run(SMALL.replace("c45,", "c45, arc-x4,")).computed == 12


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"tree": {"min_cases": 5}}, {"ensemble_size": 4}, {"noise": 0.1}, {"pruning": "unpruned"}],
)
def test_a_changed_setting_is_never_served_a_stale_cell(change):
    config = {"domain": "iris", "method": "bagging", "ensemble_size": 3, "evaluation": {"folds": 2}}
    run(config)
    assert run(config | change).computed == 2
    assert run(config | {"evaluation": {"folds": 3}}).computed == 3


def test_the_algorithm_version_is_part_of_the_key():
    task = load_plan({"domain": "iris"}).design.spec(CellId("iris", 0.0, "c45"))
    assert replace(task, algorithm=task.algorithm + 1).key != task.key


def test_a_revised_method_loses_its_own_cells_only(monkeypatch):
    config = {"domain": "iris", "method": ["c45", "bagging"], "ensemble_size": 3, "evaluation": {"folds": 2}}
    old = Results(run(config).folder)
    shutil.copytree(old.folder, "bare", ignore=shutil.ignore_patterns("*.cell"))
    monkeypatch.setitem(METHODS, "bagging", replace(METHODS["bagging"], revision=1))
    assert (
        old.cell("iris", 0, "bagging").n_train
        == Results(Path("bare"), recompute=recompute).cell("iris", 0, "c45").n_train
        == 75
    )
    with pytest.raises(InputError, match="computes cells differently"):
        Results(Path("bare"), recompute=recompute).cell("iris", 0, "bagging")
    assert run(config).computed == 2


def test_an_edited_file_recomputes_only_its_domain():
    config = {"domain": ["iris", write_data("d.csv")], "method": "c45"}
    assert run(config).computed == 20
    write_data("d.csv", shift=1)
    assert run(config).computed == 10


def test_a_class_of_one_row_runs_and_each_row_is_tested_once():
    write("d.csv", "x,y\n" + "".join(f"{i % 9},{'ab'[i % 2]}\n" for i in range(20)) + "3,rare\n")
    results = run({"domain": "d.csv", "ensemble_size": 3})
    cells = results.cells([("d", 0, "bagging", 0, fold) for fold in range(10)])
    assert sorted(row for cell in cells for row in cell.rows) == list(range(21))


def test_a_domain_with_a_test_set_uses_it():
    domain = {"path": write_data("train.csv"), "test": write_data("test.csv", n_rows=10)}
    results = run({"domain": domain, "method": "c45", "noise": 0.2, "evaluation": {"repeats": 2}})
    assert results.folds[["repeat", "fold", "n_train", "n_test"]].values.tolist() == [
        [0, 0, 30, 10],
        [1, 0, 30, 10],
    ]
    cell = results.cell("train", 0.2, "c45")
    assert (cell.rows.tolist(), cell.n_corrupted) == (list(range(30, 40)), 6)


def test_five_by_two_folds():
    results = run({"domain": "iris", "method": "c45", "evaluation": {"folds": 2, "repeats": 5}})
    halves = {cell.rows.tobytes() for cell in results.cells(results.design.cells(Series("iris", 0.0, "c45")))}
    assert len(halves) == len(results.predictions("iris", 0, "c45", "pruned")) == 10


def test_inner_cv_stores_both_outcomes_and_never_looks_at_test_rows():
    config = {"domain": "vehicle", "method": "c45", "pruning": "inner-cv", "tree": {"confidence": 0.001}}
    results = run(config)
    assert results.folds.groupby("fold").selected.agg(["sum", "size"]).values.tolist() == [[1, 2]] * 10
    assert set(results.folds.query("selected == 1").pruning) == {"pruned", "unpruned"}
    vehicle = load_dataset("vehicle")
    for cell_id in results.design.cells(Series("vehicle", 0.0, "c45")):
        cell, X = results.cell(*cell_id), vehicle.X.copy()
        X[cell.rows] = X[cell.rows[::-1]]
        assert evaluate(results.design.spec(cell_id), replace(vehicle, X=X)).selected == cell.selected


def test_inner_cv_prunes_where_labels_are_noisy():
    config = {
        "domain": "krkp",
        "method": "c45",
        "noise": 0.2,
        "pruning": "inner-cv",
        "evaluation": {"folds": 3},
    }
    assert run(config).folds.query("selected == 1").pruning.tolist() == ["pruned"] * 3


def test_awkward_labels_stay_text():
    labels = ["=1+1", "NA", "'q", 'a,"b"/é', "007"]
    results = run({"domain": "iris", "method": [{"name": "c45", "label": label} for label in labels]})
    assert set(results.folds.method) == set(labels)
    assert ",=1+1" not in Path("out/folds.csv").read_text(encoding="utf-8")
    assert all(len(results.predictions("iris", 0, label, "pruned")) == 10 for label in labels)


def test_absent_cells_are_computed_on_demand():
    expected = run(SMALL).cell("labor", 0.2, "bagging", fold=1).outcomes["unpruned"].member_predictions
    shutil.rmtree("out/cells")
    with pytest.raises(InputError, match="it lacks bagging on labor"):
        find_results().cell("labor", 0.2, "bagging")
    found = (
        find_results(recompute=recompute)
        .cell("labor", 0.2, "bagging", fold=1)
        .outcomes["unpruned"]
        .member_predictions
    )
    assert found.tolist() == expected.tolist()
    assert len(stored_cells()) == 1
    with pytest.raises(InputError, match=r"at noise 0, 0\.2, not 0\.1"):
        find_results(recompute=recompute).cell("labor", 0.1, "bagging")


def test_a_cell_is_not_recomputed_from_changed_data():
    results = run({"domain": write_data("d.csv"), "method": "c45"})
    shutil.rmtree("out/cells")
    write_data("d.csv", shift=1)
    with pytest.raises(InputError, match="has changed since"):
        results.cell("d", 0, "c45")


def test_the_slowest_cells_go_first_and_progress_counts_work():
    design = load_plan({"domain": ["iris", "vehicle"], "method": "c45", "evaluation": {"folds": 3}}).design
    cells = [cell for series in design.series() for cell in design.cells(series)]
    schedule = Schedule(design, cells, {"iris": 4, "vehicle": 18})
    order, shares = [], []
    for cell in schedule:
        order.append(cell.domain)
        schedule.record(cell, {"iris": 9.0, "vehicle": 1.0}[cell.domain])  # the opposite of the guess
        shares.append(schedule.share_done())
    assert order == ["vehicle", "iris", "iris", "iris", "vehicle", "vehicle"]
    assert shares[1:] == pytest.approx([10 / 30, 19 / 30, 28 / 30, 29 / 30, 1])


def test_a_failing_cell_is_listed_and_never_cached_or_averaged_away():
    method = f"{{name: {TOYS}.Fragile, cue: {write('broken', '')}}}"
    write(
        "study.yaml",
        f"domain: {write_data('d.csv', n_rows=31)}\nmethod: [c45, {method}]\nevaluation: {{folds: 3}}",
    )
    with process("run", "study.yaml", "--out", "out") as started:
        status, output = finish(started)
    assert status == 1
    assert "2 of 6 cells failed" in output
    assert "Fragile on d (noise 0, repeat 0, fold 1) and 1 more: RuntimeError: an odd fold" in output
    assert (len(stored_cells()), [cell.fold for cell in Results(Path("out")).missing]) == (4, [1, 2])
    errors = pd.read_csv("out/tables/table-1.csv").set_index("method").error
    assert list(errors.dropna().index) == ["c45"]

    Path("broken").unlink()
    result = command("run", "study.yaml", "--out", "out")
    assert (result.exit_code, Results(Path("out")).missing) == (0, [])
    assert "4 stored, 2 to compute" in result.stderr
