from pathlib import Path

import pytest

from c45ens import InputError, load_domain, run_experiment
from tests.experiment.support import SMALL, TOYS, write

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
    errors = (
        run_experiment({"domain": ["labor", frame, moved], **QUICK}).folds.groupby("domain").errors.agg(list)
    )
    assert errors["labor"] == errors["data"] == errors["moved"]


def test_failures_warn_and_are_listed():
    with pytest.warns(RuntimeWarning, match="3 of 6 cells failed"):
        result = run_experiment({**QUICK, "domain": "iris", "method": ["c45", f"{TOYS}.Inventive"]})
    assert set(result.failures.method) == {"Inventive"}
    with pytest.raises(InputError, match="one of the training labels"):
        run_experiment({**QUICK, "domain": "iris", "method": f"{TOYS}.Inventive"})
