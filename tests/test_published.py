"""The same data and settings give the same predictions, unless `ALGORITHM_VERSION` says otherwise."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from c45ens import run_experiment
from c45ens.ensembles import METHODS
from c45ens.experiment.design import ALGORITHM_VERSION
from c45ens.experiment.folder.results import Results

ROOT = Path(__file__).parents[1]
RAISE = "A prediction changed. If that is meant, raise ALGORITHM_VERSION or the method's revision, and rerun."

# Small domains, each at one noise rate, with numbers, levels, unknown values and many classes among them.
RECOMPUTED = {
    "paper": {"audiology": 0.2, "iris": 0, "labor": 0, "hepatitis": 0},
    "seeds": {"labor": 0},
    "release8": {"audiology": 0},
    "unfiltered": {"audiology": 0},
    "inner-cv": {"audiology": 0},
    "refinements": {"labor": 0.2},
    "catalogue": {"iris": 0, "labor": 0},
    "active": {"voting": 0},
    "robust": {"labor": 0.2},
    "freund-schapire": {"labor": 0},
}

AVERAGING = ("bagging", "randomization", "limited-discrepancy", "subspace", "varied-settings")

# Every method, and the options that take other paths than a published study does.
VARIANTS = {
    **{name: {"name": name} for name in METHODS},
    **{name: {"name": name, "combiner": "own"} for name in AVERAGING},
    **{f"{name}-averaged": {"name": name} for name in AVERAGING},
    "subsets": {"name": "bagging", "combiner": "own", "tree": {"subsets": True}},
    "gain": {"name": "boosting", "tree": {"criterion": "gain", "min_cases": 1}},
    "costly": {"name": "loss-ratio", "loss_ratio": 4},
    "arc-by-weights": {"name": "arc-x4", "resample": False},
    "boosting-validated": {"name": "boosting", "combiner": "performance", "selection": "out-of-bag"},
    "stacked-tree": {"name": "stacking", "meta": "c45", "inputs": "labels", "bases": "bagging,randomization"},
    "arbiter-rule-2": {"name": "arbiter-tree", "rule": 2},
    "arbiter-rule-3": {"name": "arbiter-tree", "rule": 3},
    "combiner-attributes": {"name": "combiner-tree", "with_attributes": True},
}

# By algorithm version, a digest of each variant's rows and predictions. Add new ones; never edit one.
PINS = {
    1: {
        "c45": "35d9473eb0eb",
        "rules": "61e85be71add",
        "majority": "498a7e32099b",
        "randomization": "d811309e202c",
        "bagging": "a2306de08851",
        "boosting": "064eaf81f3ee",
        "robust": "49c941d8dfa3",
        "robust, revision 1": "4bd35f2714c5",
        "robust, revision 2": "910687a93c92",
        "boosting-sampling": "d3646060eec1",
        "arc-x4": "2d800f2c182e",
        "limited-discrepancy": "ea7a9ae0d1d7",
        "subspace": "3d4ab7c436b1",
        "varied-settings": "31dbb4bee644",
        "windowing": "3983ddc4e148",
        "loss-ratio": "35d9473eb0eb",
        "uncertainty-sampling": "c9931c1ffbfd",
        "heterogeneous-sampling": "5d012ab7a03c",
        "random-sampling": "b3b466e141ba",
        "stacking": "0f9c2e9943fa",
        "grading": "51ab3fc4c5d0",
        "arbiter-tree": "3367e74ec97f",
        "combiner-tree": "0bd216e7b493",
        "subsets": "dd61f40bd528",
        "gain": "23e2a3780338",
        "costly": "d2b8c6915370",
        "arc-by-weights": "960080c90cde",
        "boosting-validated": "a702595c11f8",
        "stacked-tree": "c9bb7f5f1f63",
        "arbiter-rule-2": "dce47d8abc24",
        "arbiter-rule-3": "32382e49513f",
        "combiner-attributes": "7979802e5e56",
        "bagging-averaged": "0ab647b9242a",
        "randomization-averaged": "a2a1fc271fcc",
        "limited-discrepancy-averaged": "00cdd707d7d7",
        "subspace-averaged": "39ad01372520",
        "varied-settings-averaged": "09139552c47a",
    }
}


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keys(results):
    series = results.folds[["domain", "noise", "method", "pruning"]].drop_duplicates()
    return list(series.itertuples(index=False, name=None))


def answers(results, key):
    return np.hstack([(fold.truth, fold.prediction) for fold in results.predictions(*key)])


def is_rival(entry):
    return isinstance(entry, dict) and "." in entry["name"]


@pytest.mark.parametrize("study", RECOMPUTED)
def test_a_published_study_gives_its_committed_rows(study):
    config = yaml.safe_load((ROOT / "configs" / f"{study}.yaml").read_text())
    config["domain"] = [{"name": name, "noise": noise} for name, noise in RECOMPUTED[study].items()]
    if isinstance(config["method"], list):  # a rival's draws belong to its library
        config["method"] = [entry for entry in config["method"] if not is_rival(entry)]
    fresh, published = Results(run_experiment(config, out="out").folder), Results(ROOT / "results" / study)
    folds = fresh.folds
    series = folds[["domain", "noise", "method"]].drop_duplicates()
    assert set(series["domain"]) == set(RECOMPUTED[study])
    pd.testing.assert_frame_equal(folds, published.folds.merge(series), obj=RAISE)
    for key in keys(fresh):
        assert np.array_equal(answers(fresh, key), answers(published, key)), f"{key}: {RAISE}"


def pin(label):
    variant = VARIANTS[label]
    size = {"ensemble_size": 81 if label == "robust" else 9} if METHODS[variant["name"]].default_size else {}
    config = {
        "domain": ["credit-a", "horse-colic"],
        "method": {**variant, **size},
        "noise": 0.1,
        "pruning": "best-on-test",
        "evaluation": {"folds": 2},
    }
    results = Results(run_experiment(config, out=label, jobs=1).folder)
    found = [results.folds[["errors", "members", "converged_at"]]]
    found += [answers(results, key) for key in keys(results)]
    return hashlib.sha256(repr([np.asarray(part).tolist() for part in found]).encode()).hexdigest()[:12]


@pytest.mark.parametrize("label", VARIANTS)
def test_every_method_is_pinned(label):
    revision = METHODS[VARIANTS[label]["name"]].revision
    assert pin(label) == PINS[ALGORITHM_VERSION].get(
        f"{label}, revision {revision}" if revision else label
    ), RAISE
