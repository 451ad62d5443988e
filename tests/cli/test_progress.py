"""The progress that the commands show on standard error."""

import threading

import pytest

from c45ens.cli import progress, running
from c45ens.common.progress import advance
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import fit, make_learner


def test_the_percentage_never_falls(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_SECONDS", -1)
    with running.run_progress("run", 10) as report:
        for done, share in enumerate([0, 0.5, 0.3, 0.6]):
            report(done, 4, share)
    opening, *lines = capsys.readouterr().err.splitlines()
    assert opening == "10 cells: 6 stored, 4 to compute."
    assert [line.split()[1] for line in lines] == ["50%,", "50%,", "60%,"]


@pytest.mark.parametrize(
    ("method", "size", "expected"),
    [
        ("bagging", 4, "bagging: 100%, 4/4 members, "),
        ("c45", None, "c45: 25%, cases in leaves, "),
        ("windowing", None, "windowing: fitting, "),
    ],
)
def test_a_long_fit_says_how_far_it_is(method, size, expected, monkeypatch):
    learner, data, seen = make_learner(method, size=size), load_dataset("iris"), threading.Event()
    monkeypatch.setattr(progress, "_LOG_SECONDS", -1)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(progress, "say", lambda line: line.startswith(expected) and seen.set())
    with progress.fit_progress(learner):
        fit(learner, data, data.training_weights(), seed=0, prune=True, jobs=2)
        advance("cases", 0.25)  # so small a tree reports nothing itself
        assert seen.wait(30)
