"""A user's own code: found beside the config, and never served the cells of an earlier version."""

import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from c45ens import (
    BoostedC45Classifier,
    EnsembleClassifier,
    load_domain,
    load_model,
    run_experiment,
    save_model,
)
from c45ens.common.errors import InputError, NoticeWarning
from c45ens.ensembles import METHODS
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId
from c45ens.experiment.folder.results import Results
from c45ens.experiment.running.recomputing import recompute
from tests.experiment.support import command, run, write

SOURCE = """\
from c45ens.ensembles import EnsembleOptions, Method, concurrent

SCALE = 1.0

def copies(task, options):
    return lambda t: task.grow(task.weights * SCALE)

COPIES = Method("copies", "Copies", "One tree, thrice.", concurrent(copies), EnsembleOptions, 3, is_base=True)
"""
CONFIG = "domain: glass\nmethod: [c45, own_module.COPIES]\nevaluation: {folds: 2}"


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    for name in ("own_module", "own_helper"):
        sys.modules.pop(name, None)


def equals_c45(config):
    errors = run_experiment(config, out="out").folds.groupby("method").errors.agg(list)
    return errors["copies"] == errors["c45"]


def test_a_method_beside_the_config_runs_as_it_was_last_edited():
    write("a/own_module.py", SOURCE)
    assert equals_c45(write("a/study.yaml", CONFIG)) and "copies" not in METHODS
    write("a/own_module.py", SOURCE.replace("1.0", "0.1"))
    with pytest.warns(NoticeWarning, match="held other results"):
        assert not equals_c45("a/study.yaml")
        write("b/own_module.py", SOURCE)
        assert equals_c45(write("b/study.yaml", CONFIG))


def test_a_key_is_the_same_in_another_process_and_covers_helper_modules():
    write("own_helper.py", "def scale(): return 1")
    write("own_module.py", "from own_helper import scale\n" + SOURCE.replace("* SCALE", "* scale()"))
    assert run(CONFIG).computed == 4
    again = [sys.executable, "-m", "c45ens", "run", "study.yaml", "--out", "out", "--dry-run"]
    assert "4 stored" in subprocess.check_output(again, text=True)
    write("own_helper.py", "def scale(): return 2")
    assert run(CONFIG).computed == 2
    write("own_helper.py", "def scale(): return 3")
    results = Results(Path("out"), recompute=recompute)
    load_plan("study.yaml")
    Path(f"out/cells/{results.design.spec(CellId('glass', 0.0, 'copies')).key}.cell").unlink()
    with pytest.raises(InputError, match=r"own_module\.COPIES is version"):
        results.cell("glass", 0, "copies")


def in_a_notebook(source):
    exec(source, namespace := {"__name__": "__main__"})
    return patch.dict(METHODS, copies=namespace["COPIES"])


@pytest.mark.parametrize("method", ["copies", {"name": "stacking", "bases": "c45,copies", "inner_folds": 2}])
def test_a_patched_method_is_keyed_by_its_code_and_constants(method):
    counts = []
    for source in (SOURCE, SOURCE, SOURCE.replace("1.0", "2.0"), SOURCE.replace("* SCALE", "/ SCALE")):
        with in_a_notebook(source):
            counts.append(run({"domain": "iris", "method": method, "evaluation": {"folds": 2}}).computed)
    assert counts == [2, 0, 2, 2]


def test_a_model_of_an_absent_method_is_called_that():
    with in_a_notebook(SOURCE):
        save_model(EnsembleClassifier("copies").fit(*load_domain("iris")), "m.model")
    with pytest.raises(InputError, match=r"m\.model: its method, 'copies', is not installed"):
        load_model("m.model")


def test_boosting_that_stops_at_one_tree_says_so_everywhere():
    write("d.csv", "x,y\n" + "1,a\n2,b\n" * 10)
    with pytest.warns(NoticeWarning, match=r"stopped at one tree \(no training error\)"):
        BoostedC45Classifier().fit([[1], [2]] * 10, [0, 1] * 10)
    assert "stopped at one tree" in command("fit", "d.csv", "--method", "boosting").stderr
    one_member = command("fit", "d.csv", "--method", "boosting", "--ensemble-size", 1)
    assert one_member.exit_code == 0 and "stopped at one tree" not in one_member.stderr
    with pytest.warns(NoticeWarning) as caught:
        run_experiment({"domain": "d.csv", "method": "boosting", "evaluation": {"folds": 2}})
    assert str(caught[-1].message).startswith("boosting: It stopped at one tree in 2 cells of d.")
