"""Flip and boundary noise, and test labels that are kept clean."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.experiment.boundary import boundary
from c45ens.experiment.folder.results import Results
from c45ens.experiment.splits import corrupt, make_partition
from tests.experiment.support import command, run

IRIS = {"domain": "iris", "method": "c45", "noise": [0, 0.2], "evaluation": {"folds": 3}}


def test_a_flip_goes_to_the_next_class_that_occurs():
    y = np.repeat([0, 2, 3], 100)
    flipped = corrupt(y, 0.2, seed=0, flip=True)
    changed = flipped != y
    assert changed.sum() == 60 and set(zip(y[changed], flipped[changed], strict=True)) == {
        (0, 2),
        (2, 3),
        (3, 0),
    }


def test_the_boundary_as_worked_on_paper():
    # own / (own + other) is 1/6, 1/5, 2/4, 3/5, 3/7 and, for a class of one, 1/2.
    X, y = np.array([[0.0], [1], [3], [5], [8], [12]]) * 4 / 3, np.array([0, 0, 0, 1, 1, 2], np.int32)
    found = boundary(Dataset(Schema((Attribute("x"),), ("a", "b", "c")), X, y))
    assert found.across.tolist() == [1, 1, 1, 0, 2, 1]
    assert found.rank[[0, 1, 4, 3]].tolist() == [1, 2, 3, 6] and found.rank[[2, 5]].sum() == 9


def test_boundary_noise_has_its_exact_share_follows_the_rank_and_ignores_the_folds():
    data = load_dataset("vehicle")
    draws = np.array([make_partition(data, 0, 0.2, 3, repeat, 0, "boundary").data.y for repeat in range(20)])
    changed, near = draws != data.y, boundary(data).rank > len(data) / 2
    assert set(changed.sum(axis=1)) == {169}
    assert (changed[:, near].mean(), changed[:, ~near].mean()) == pytest.approx((0.3, 0.1), abs=0.02)
    assert (make_partition(data, 0, 0.2, 7, 0, 5, "boundary").data.y == draws[0]).all()


def test_clean_test_labels_change_the_truth_and_not_the_training():
    noisy = run(IRIS).cell("iris", 0.2, "c45")
    results = run(IRIS | {"evaluation": {"folds": 3, "test_labels": "clean"}})
    clean, y = results.cell("iris", 0.2, "c45"), load_dataset("iris").y
    assert results.computed == 3  # without noise, the cells are the same
    assert (clean.truth == y[clean.rows]).all() and (noisy.truth != clean.truth).any()
    table = command("table", "--results", "out", "--noise", "20%").stdout
    assert "Test labels have no added noise." in table and "noisy too" not in table
    outcome = clean.outcomes["pruned"]
    assert (outcome.prediction == noisy.outcomes["pruned"].prediction).all()
    assert outcome.staged_errors[-1] == (outcome.prediction != clean.truth).sum()


def test_kinds_share_a_config_and_are_told_apart():
    run(IRIS)
    results = run(IRIS | {"noise_kind": ["uniform", "flip", "boundary"]})
    assert list(results.domains) == ["iris-uniform", "iris-flip", "iris-boundary"]
    assert results.computed == 6  # uniform noise keeps its keys, and so does none
    assert len({tuple(results.cell(domain, 0.2, "c45").truth) for domain in results.domains}) > 1
    assert set(Results(Path("out"), "flip").folds.domain) == {"iris-flip"}
    table = command("table", "1", "--results", "out", "--noise", "20%", "--noise-kind", "flip").stdout
    assert "iris-flip" in table and "iris-uniform" not in table
    assert "The kind of noise is flip." in table


def test_one_kind_of_a_run_can_still_compute_its_cells():
    results = run(IRIS | {"noise_kind": ["uniform", "flip"]})
    expected = results.cell("iris-flip", 0.2, "c45").truth
    shutil.rmtree("out/cells")
    assert results.of_noise_kind("flip").cell("iris-flip", 0.2, "c45").truth.tolist() == expected.tolist()
