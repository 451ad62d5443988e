"""A result folder of each format version, which every later release must open. Never regenerate one."""

import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from c45ens import load_domain
from c45ens.ensembles import METHODS
from c45ens.experiment.cell import CellStore
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId, Series
from c45ens.experiment.folder.results import Results
from tests.experiment.support import command, run

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def folder():
    return shutil.copytree(FIXTURES / "results-v1", Path("results-v1"))


def test_it_opens_whole(folder):
    results = Results(folder)
    assert (list(results.methods), results.config.pruning) == (["c45", "boosting", "failing"], "inner-cv")
    assert (results.domains["labor"].n_rows, results.provenance["versions"]["c45ens"]) == (57, "0.1.0")
    assert [cell.method for cell in results.missing] == ["failing"] * 4
    assert (len(results.folds), results.notices) == (16, [])
    # The domain was a data frame, so these cells can only have come from their files.
    for row in results.folds.itertuples():
        cell = results.cell(row.domain, row.noise, row.method, row.repeat, row.fold)
        stored = results.predictions(row.domain, row.noise, row.method, row.pruning)[row.fold]
        outcome = cell.outcomes[row.pruning]
        assert (
            (stored.truth != outcome.prediction).sum()
            == (cell.truth != stored.prediction).sum()
            == row.errors
        )
        assert outcome.member_predictions.shape == (row.members, row.n_test)


def test_its_table_prints(folder):
    result = command("table", "1", "--results", folder, "--format", "csv")
    assert [line.split(",")[1] for line in result.stdout.splitlines()[1:]] == ["c45", "boosting", "failing"]


def test_a_method_that_is_no_longer_declared_keeps_its_table_and_cells(folder):
    before = command("table", "1", "--results", folder).stdout
    with patch.dict(METHODS):  # which also restores their order
        del METHODS["boosting"]
        assert command("table", "1", "--results", folder).stdout == before
        assert Results(folder).cell("labor", 0, "boosting").n_train == 28


def test_version_2_has_the_notices():
    results = Results(FIXTURES / "results-v2")
    notice, _ = results.notices
    assert notice.startswith("flowers: ") and "'ticket'" in notice
    assert results.cell("flowers", 0, "c45", fold=1).n_train == results.folds.n_train[1] == 75


def test_version_3_has_weights_units_and_leaks():
    results = Results(FIXTURES / "results-v3")
    assert (results.domains["visits"].weights, results.domains["visits"].leaks) == (
        "relative",
        {"x": "giveaway"},
    )
    for row, stored in zip(
        results.folds.itertuples(), results.predictions("visits", 0, "c45", "pruned"), strict=True
    ):
        cell = results.cell("visits", 0, "c45", fold=row.fold)
        assert cell.weights.tolist() == stored.weights.tolist() and cell.n_test == pytest.approx(row.n_test)
        assert cell.units.tolist() == stored.units.tolist() == (cell.rows // 3).tolist()


def test_cells_of_version_2_have_probabilities():
    store = CellStore(FIXTURES / "cells-v2")
    cells = [store.load(path.stem) for path in store.folder.iterdir()]
    assert sorted(row for cell in cells for row in cell.rows) == list(range(57))
    for cell in cells:
        outcome = cell.outcomes["pruned"]
        assert (outcome.proba.argmax(axis=1) == outcome.prediction).all()
        assert outcome.proba.sum(axis=1) == pytest.approx(1) and outcome.proba.min() < 0.5


def test_a_rerun_computes_cells_of_version_1_again_and_so_gains_probabilities(folder):
    old = Results(folder)
    series = Series("labor", 0, "c45")
    before = old.cell(*series).outcomes["pruned"]
    assert before.proba is None and not old.has_probabilities(series)
    X, y = load_domain("labor")
    config = {"domain": {"data": X.join(y), "label": "labor"}, "method": "c45", **old.config.model_dump()}
    new = run(config, folder)
    assert new.design.spec(CellId(*series)).key == old.design.spec(CellId(*series)).key
    assert new.computed == new.design.n_cells and new.has_probabilities(series)
    assert (new.cell(*series).outcomes["pruned"].prediction == before.prediction).all()


@pytest.mark.parametrize(
    ("setting", "start"),
    [
        ({}, "9bdfe266a4db"),
        ({"class_weight": "balanced"}, "cd25f8ca9767"),
        ({"class_weight": {"Iris-setosa": 2}}, "85ce3d9a371b"),
        ({"costs": {"Iris-setosa": {"Iris-virginica": 2}}}, "4e5fd8fc0aef"),
        ({"noise_kind": "flip"}, "4baa5d7e96ef"),
        ({"pruning": "inner-cv"}, "7491791fb38b"),
        ({"evaluation": {"test_labels": "clean"}}, "1445019b55b6"),
    ],
)
def test_a_cell_keeps_its_released_key(setting, start):
    """These change only with `ALGORITHM_VERSION` or bagging's revision, or users lose their stored cells."""
    design = load_plan({"domain": "iris", "method": "bagging", "noise": 0.1} | setting).design
    assert design.spec(CellId("iris", 0.1, "bagging")).key.startswith(start)
