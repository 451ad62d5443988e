"""What other tools, terminals and file systems may expect of the estimators and commands."""

import copy
import cProfile
import enum
import pstats
import subprocess
import sys
import tomllib
import tracemalloc
from datetime import date
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

from c45ens import (
    BaggedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    load_model,
    run_experiment,
    save_model,
)
from c45ens.cli.messages import emit
from c45ens.estimators import base
from c45ens.experiment.design import CellId
from c45ens.experiment.folder.results import Results
from c45ens.models import model
from tests.samples import c45ens, mixed

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")

X, y = mixed(noise=0.1)
Size = enum.Enum("Size", "SMALL LARGE")
DAYS = pd.to_datetime(["2021-01-01", "2020-01-01"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(left=y).to_csv("data.csv", index=False)


@pytest.mark.parametrize(
    "pair",
    [
        pd.cut([12, 7], [5, 10, 15]),
        pd.arrays.IntervalArray.from_breaks([5, 10, 15]),
        DAYS.to_numpy(),
        DAYS.tz_localize("Asia/Tokyo").array,
        DAYS.to_period("M").array,
        np.array([5, 3], dtype="m8[ns]"),
        np.array([date(2021, 1, 1), date(2020, 1, 1)]),
        np.array([b"\xff", b"a"]),
        np.array(list(Size)),
        np.array([7, 3], dtype=">i4"),
        np.array([7, 3], dtype=">f8"),
        np.array(["b", "a"], dtype=">U1"),
    ],
)
def test_labels_come_back_as_they_went_in(pair):
    x = np.repeat([0, 1], 10)
    rows, labels = x[:, None], pair[x]
    bagged = BaggedC45Classifier(3).fit(rows, labels)
    for estimator in (bagged, bagged.estimators_[0]):
        assert list(estimator.predict(rows)) == list(labels)
        assert list(estimator.classes_[estimator.predict_proba(rows).argmax(axis=1)]) == list(labels)
        assert estimator.score(rows, labels) == 1
    save_model(bagged, "m")
    assert len(set(load_model("m").predict(rows))) == 2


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


def test_members_are_built_once_a_fit():
    bagged = BaggedC45Classifier(2).fit(X, y)
    assert bagged.estimators_[0] is bagged.estimators_[0]
    assert len(bagged.set_params(n_estimators=3).fit(X, y).estimators_) == 3


def test_the_work_of_loading_follows_the_members():
    def calls(members):
        save_model(BaggedC45Classifier(members).fit(X, y), "m")
        with cProfile.Profile() as profile:
            load_model("m")
        return pstats.Stats(profile).total_calls

    assert calls(200) < 11 * calls(20)


def test_only_a_model_is_replaced_and_it_keeps_its_mode():
    c45ens("fit", "data.csv", "-o", "m")
    Path("m").chmod(0o600)
    c45ens("fit", "data.csv", "-o", "m")
    assert Path("m").stat().st_mode & 0o777 == 0o600
    Path("other.csv").write_text("a,b\n")
    assert "not a c45ens model" in c45ens("fit", "data.csv", "-o", "other.csv", status=1).stderr
    with pytest.raises(InputError, match="not a c45ens model"):
        save_model(load_model("m"), "other.csv")
    assert Path("other.csv").read_text() == "a,b\n"


@pytest.mark.parametrize("words", [["predict", "m", "data.csv"], ["show", "m"]])
def test_unbuffered_output_that_is_cut_short_fails(words):
    resource = pytest.importorskip("resource")
    c45ens("fit", "data.csv", "-o", "m")
    with Path("out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-u", "-m", "c45ens", *words],
            stdout=out,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
            check=False,
        )
    assert Path("out").stat().st_size == 100
    assert done.returncode != 0


@pytest.mark.parametrize(("terminal", "shown"), [(True, "\\x1b[2J\\x9b\n"), (False, "\x1b[2J\x9b\n")])
def test_escape_codes_stay_text_on_a_terminal(capsys, monkeypatch, terminal, shown):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    emit("\x1b[2J\x9b\n")
    assert capsys.readouterr().out == shown
    assert "\x1b" not in str(InputError("\x1b[2J"))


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


def test_feature_names_can_be_set_as_shap_does():
    tree = C45Classifier().fit(X, y)
    other = copy.deepcopy(tree)
    other.feature_names_in_ = None
    assert np.array_equal(other.predict_proba(X.to_numpy()), tree.predict_proba(X))
    other.feature_names_in_ = list("abcd")
    assert np.array_equal(other.predict(X.set_axis(list("abcd"), axis=1)[list("dcba")]), tree.predict(X))


def test_no_n_jobs_follows_joblib():
    with joblib.parallel_config(n_jobs=3):
        assert [BaggedC45Classifier(n_jobs=n)._jobs() for n in (None, 2)] == [3, 2]
    assert BaggedC45Classifier()._jobs() == 1


def test_a_methods_options_are_nested_parameters():
    options = {"combiner": "distribution"}
    subspace = EnsembleClassifier("subspace", options, n_estimators=2)
    best = GridSearchCV(subspace, {"options__share": [0.3]}, cv=2).fit(X, y).best_estimator_
    assert best.model_.learner.options.share == best.get_params()["options__share"] == 0.3
    assert best.options == options | {"share": 0.3} != options


def test_the_thread_limiter_and_a_lock_with_a_fallback_are_declared():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    bounds = dict(line.split(">=") for line in project["dependencies"])
    assert "threadpoolctl" in bounds
    assert tuple(map(int, bounds["filelock"].split("."))) >= (3, 24)
