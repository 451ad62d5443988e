"""What a run does to a folder that already holds results."""

import json
import shutil
from pathlib import Path

import pytest

from c45ens import run_experiment
from c45ens.common.errors import InputError
from c45ens.experiment.design import CellId
from c45ens.experiment.folder.results import Results, find_results
from c45ens.experiment.running.recomputing import recompute
from tests.experiment.support import SMALL, TOYS, command, run, stored_cells, summary, write
from tests.samples import c45ens, mixed


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_rerun_that_computes_nothing_keeps_the_provenance_unless_it_is_damaged():
    first = run(SMALL).provenance
    assert first["cells_computed"] == 48
    assert run(SMALL).provenance == first
    write("out/provenance.json", "{")
    assert run(SMALL).provenance["cells_computed"] == 0


def test_a_different_config_neither_mixes_with_results_nor_destroys_them():
    command("run", write("small.yaml", SMALL), "--out", "out")
    before, table = summary("out"), Path("out/tables/table-1.csv").read_bytes()
    write("out/report.html", "about the first run")
    write("out/notes.txt", "mine")
    result = command("run", write("other.yaml", "domain: glass\nmethod: c45"), "--out", "out")
    [earlier] = Path("out/earlier").iterdir()
    assert str(earlier) in result.stderr
    assert set(Results(Path("out")).folds.domain) == {"glass"}
    assert (summary(earlier), (earlier / "tables/table-1.csv").read_bytes()) == (before, table)
    assert (earlier / "report.html").exists() and not Path("out/report.html").exists()
    assert Path("out/notes.txt").read_text() == "mine"
    Results(earlier, recompute=recompute).cell("iris", 0, "bagging")
    assert (len(stored_cells()), stored_cells(earlier)) == (58, [])


def test_a_fresh_clone_computes_everything_and_rewrites_in_place():
    before = summary(run(SMALL).folder)
    shutil.rmtree("out/cells")
    Path("out/folds.csv").write_text("not to be replayed")
    assert run(SMALL).provenance["cells_computed"] == 48
    assert summary("out") == before
    assert not Path("out/earlier").exists()


def test_a_partial_run_leaves_complete_results_alone_and_has_its_own():
    command("run", write("small.yaml", SMALL))
    shutil.rmtree("results/small/cells")
    before = files("results/small")
    result = command("run", "small.yaml", "--domain", "labor")
    assert "labor" in result.stdout and "iris" not in result.stdout
    assert before.items() <= files("results/small").items()
    partial = find_results()
    assert set(partial.folds.domain) == {"labor"}
    assert str(partial.folder) in result.stderr
    assert run(SMALL, "results/small").provenance["cells_computed"] == 24


def test_a_full_run_takes_the_place_of_a_partial_one():
    assert run(SMALL, only=["iris"]).folder == run(SMALL).folder == Path("out")
    assert set(find_results().folds.domain) == {"iris", "labor"}


def test_a_run_with_failures_does_not_replace_complete_results():
    before = summary(run(SMALL).folder)
    results = run(SMALL.replace("c45,", f"c45, {TOYS}.Inventive,"))
    assert (summary("out"), len(results.missing)) == (before, 12)


def test_without_a_run_the_papers_results_are_used():
    run(SMALL, "results/paper")
    run(SMALL, "elsewhere", only=["iris"])
    assert find_results().folder == Path("elsewhere")
    shutil.rmtree("elsewhere")
    assert find_results().folder == Path("results/paper")


def test_a_newer_folder_is_refused_untouched():
    run(SMALL)
    manifest = Path("out/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 4}))
    before = files("out")
    for attempt in (lambda: run(SMALL + "seed: 1"), lambda: Results(Path("out"))):
        with pytest.raises(InputError, match="newer c45ens"):
            attempt()
    assert files("out") == before


@pytest.mark.parametrize("name", ["run.json", "folds.csv", "predictions.npz"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_summary_gets_a_clear_message(name, share):
    run(SMALL.replace("iris, ", ""))
    lines = Path("out", name).read_bytes().splitlines(keepends=True)
    Path("out", name).write_bytes(b"".join(lines[: int(len(lines) * share)]))
    with pytest.raises(InputError, match=f"{name}: the file is damaged"):
        Results(Path("out")).predictions("labor", 0, "c45", "pruned")


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_result_folder_holds_no_absolute_path_and_can_move(tmp_path):
    (project := tmp_path / "private").mkdir()
    X, y = mixed(noise=0.1)
    X.assign(left=y).to_csv(project / "data.csv", index=False)
    domain = {"path": project / "data.csv", "test": project / "data.csv", "target": "left", "label": "a;=2+2"}
    for seed in (0, 1):  # the second run moves the first aside
        run_experiment({"domain": domain, "method": "c45", "seed": seed}, out=project / "out")
    c45ens("report", "--results", project / "out")
    assert not [file for file in project.rglob("*.*") if file.is_file() and b"private" in file.read_bytes()]
    out = project.rename("moved") / "out"
    assert '"a;=2+2"' in c45ens("table", "--results", out, "--format", "csv").stdout
    for cell in (out / "cells").iterdir():
        cell.unlink()
    for place in (out, *(out / "earlier").iterdir()):
        assert Results(place, recompute=recompute).cells([CellId("a;=2+2", 0.0, "c45")])
        assert len(run_experiment(place / "resolved-config.yaml", out="again").errors) == 1
