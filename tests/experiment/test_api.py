"""`run_experiment`: its frames, its warnings and its errors."""

import html
import shutil
from pathlib import Path

import pytest

from c45ens import InputError, load_domain, run_experiment
from c45ens.common.errors import NoticeWarning
from c45ens.experiment.folder.results import Results
from tests.experiment.support import SMALL, TOYS, command, write

QUICK = {"method": ["c45", "bagging"], "ensemble_size": 3, "evaluation": {"folds": 3}}


def test_a_path_gives_frames_and_a_result_folder():
    result = run_experiment(Path(write("small.yaml", SMALL)), domains="iris")
    assert result.folder == Path("results/small")
    assert {"domain", "noise", "method", "pruning", "error", "ci"} <= set(result.errors)
    assert {"noise", "method", "opponent", "wins", "losses", "ties"} <= set(result.wins)
    assert (len(result.errors), len(result.folds), len(result.failures)) == (8, 48, 0)


def test_a_data_frame_gives_what_the_same_domain_does():
    X, y = load_domain("labor")
    frame = X.assign(outcome=y)
    moved = {"data": frame[["outcome", *X]], "target": "outcome", "label": "moved"}
    with pytest.warns(NoticeWarning, match="Took 'outcome' for the target"):
        result = run_experiment({"domain": ["labor", frame, moved], **QUICK})
    errors = result.folds.groupby("domain").errors.agg(list)
    assert errors["labor"] == errors["data"] == errors["moved"]


def test_failures_warn_and_are_listed():
    with pytest.warns(NoticeWarning, match="3 of 6 cells failed"):
        result = run_experiment({**QUICK, "domain": "iris", "method": ["c45", f"{TOYS}.Inventive"]})
    assert set(result.failures.method) == {"Inventive"}
    with pytest.raises(InputError, match="one of the training labels"):
        run_experiment({**QUICK, "domain": "iris", "method": f"{TOYS}.Inventive"}, out="other")


def test_a_readers_notice_reaches_every_interface_and_keeps_the_users_folders_out():
    rows = [f"T{i}x,{i % 5},{'ab'[i % 2]}" for i in range(40)]
    write("private/train.csv", "\n".join(["ticket,x,y", *rows]))
    write("private/more/test.csv", "ticket,x,y\nT1x,3,a\nT2x,1,b\nT3x,2,c\n")
    entry = "{path: train.csv, test: more/test.csv, target: y, label: mine}"
    config = Path(write("private/study.yaml", f"domain: {entry}\nmethod: c45")).resolve()
    with pytest.warns(NoticeWarning) as caught:
        notices = Results(run_experiment(config).folder).notices
    assert notices == [str(warning.message) for warning in caught]
    assert {warning.filename for warning in caught} == {__file__}
    assert set(notices) <= set(command("run", config).stderr.splitlines())
    assert any("'ticket'" in notice for notice in notices) and any("'c'" in notice for notice in notices)
    assert all(notice.startswith("mine: ") and "private" not in notice for notice in notices)
    shutil.rmtree("private")  # the report has only the result folder to go by
    page = html.unescape(Path(command("report").stdout.strip()).read_text(encoding="utf-8"))
    assert all(notice in page for notice in notices)


def test_moving_other_results_aside_warns():
    run_experiment({**QUICK, "domain": "iris"})
    with pytest.warns(NoticeWarning, match="held other results"):
        run_experiment({**QUICK, "domain": "labor"})


def test_the_runs_options_are_spelt_as_arguments():
    with pytest.raises(InputError, match=r"Leave out jobs\.$"):
        run_experiment({"domain": "iris"}, jobs=2, scheduler="tcp://127.0.0.1:1")


@pytest.mark.parametrize("change", [{"seed": 7}, {"domain": "iris"}])
def test_a_result_keeps_its_own_figures_when_another_run_takes_its_folder(change):
    config = {**QUICK, "domain": "sonar"}
    expected, first = run_experiment(config, out="apart"), run_experiment(config)
    with pytest.warns(NoticeWarning, match="held other results"):
        run_experiment(config | change)
    assert first.metrics.equals(expected.metrics) and first.predictions.equals(expected.predictions)
