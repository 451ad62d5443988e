"""The benchmarks and studies are seldom run, so these tests keep them in step with the package."""

import ast
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import c45ens
from benchmarks import memory, overhead
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import fit, make_learner

ROOT = Path(__file__).parents[1]
MODULES = [
    f"{folder}.{file.stem}"
    for folder in ("benchmarks", "studies")
    for file in sorted((ROOT / folder).glob("[a-z]*.py"))
]


@pytest.mark.parametrize("module", MODULES)
def test_it_imports_without_the_optional_peers(module):
    assert import_module(module).__doc__


def test_the_imports_inside_the_memory_cases_resolve():
    for node in ast.walk(ast.parse(Path(memory.__file__).read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("c45ens", "benchmarks")):
            assert all(hasattr(import_module(node.module), alias.name) for alias in node.names)


@pytest.mark.parametrize("name", ["learners", "timing"])
def test_what_runs_against_another_release_uses_only_public_names(name):
    for node in ast.walk(ast.parse((ROOT / "benchmarks" / f"{name}.py").read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.module == "benchmarks.timing" or not node.module.startswith(("c45ens", "benchmarks"))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "c45ens":
            assert node.attr in c45ens.__all__


def test_the_overhead_clock_sees_growing_predicting_and_naive_bayes():
    data = load_dataset("iris")
    weights = np.ones(len(data))
    stacking = make_learner("stacking", {"base_size": 2, "inner_folds": 2})
    clock = overhead.Clock()

    def accounts_charged_by(job):
        clock.seconds.clear()
        job()
        return set(clock.seconds)

    def bag():
        return fit(make_learner("bagging", size=2), data, weights, seed=0, prune=True)

    bagged = bag()
    with clock.installed():
        assert accounts_charged_by(bag) == {"trees"}
        assert accounts_charged_by(lambda: bagged.predict_held_out(data.X, np.arange(9))) == {"trees"}
        assert "bayes" in accounts_charged_by(lambda: fit(stacking, data, weights, seed=0, prune=True))
    assert not accounts_charged_by(bag)


def test_the_peak_is_in_bytes():
    held = np.ones(10 * memory.MB)  # of eight bytes each
    assert held.nbytes < memory.peak_bytes() < 1000 * held.nbytes
