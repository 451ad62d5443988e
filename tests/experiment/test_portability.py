"""A result folder can be shared and moved."""

from pathlib import Path

import pytest

from c45ens import (
    run_experiment,
)
from c45ens.experiment.design import CellId
from c45ens.experiment.folder.results import Results
from tests.samples import c45ens, mixed

X, y = mixed(noise=0.1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(left=y).to_csv("data.csv", index=False)


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_result_folder_holds_no_absolute_path_and_can_move(tmp_path):
    (project := tmp_path / "private").mkdir()
    Path("data.csv").rename(project / "data.csv")
    domain = {"path": project / "data.csv", "test": project / "data.csv", "target": "left", "label": "a;=2+2"}
    for seed in (0, 1):  # the second run shelves the first
        run_experiment({"domain": domain, "method": "c45", "seed": seed}, out=project / "out")
    c45ens("report", "--results", project / "out")
    assert not [file for file in project.rglob("*.*") if file.is_file() and b"private" in file.read_bytes()]
    out = project.rename("moved") / "out"
    assert '"a;=2+2"' in c45ens("table", "--results", out, "--format", "csv").stdout
    for cell in (out / "cells").iterdir():
        cell.unlink()
    for summary in (out, *(out / "earlier").iterdir()):
        assert Results(summary).cells([CellId("a;=2+2", 0.0, "c45")])
        assert len(run_experiment(summary / "resolved-config.yaml", out="again").errors) == 1
