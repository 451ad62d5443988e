"""`save_model` and `load_model`. The tests of the model file itself are in tests/models."""

import cProfile
import pstats
from pathlib import Path

import pytest

from c45ens import (
    BaggedC45Classifier,
    BoostedC45Classifier,
    C45Classifier,
    EnsembleClassifier,
    InputError,
    RandomizedC45Classifier,
    RobustC45Classifier,
    RuleSetClassifier,
    load_model,
    save_model,
)
from tests.samples import c45ens, mixed

X, y = mixed(noise=0.1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.assign(left=y).to_csv("data.csv", index=False)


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


@pytest.mark.parametrize(
    "estimator",
    [
        C45Classifier(max_depth=3, prune=False, costs={"yes": {"no": 2}}),
        BaggedC45Classifier(3, combiner="own", oob_score=True, random_state=4),
        BoostedC45Classifier(3, class_weight={"yes": 2}, weighting="counts"),
        RandomizedC45Classifier(3, pool=4, draw="gain", n_jobs=2),
        RobustC45Classifier(3, class_weight="balanced"),
        RuleSetClassifier(2, random_state=5),
        EnsembleClassifier("bagging", {"combiner": "own"}, n_estimators=3),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_an_estimator_comes_back_with_its_class_and_parameters(estimator):
    save_model(estimator.fit(X, y), "m")
    loaded = load_model("m")
    assert type(loaded) is type(estimator)
    assert loaded.get_params() == estimator.get_params()


@pytest.mark.parametrize(
    ("flags", "expected"), [([], BaggedC45Classifier), (["--selection", "kappa"], EnsembleClassifier)]
)
def test_a_model_from_the_command_line_gets_a_class_that_has_its_options(flags, expected):
    c45ens("fit", "data.csv", "-o", "m", "--method", "bagging", "--ensemble-size", 3, *flags)
    assert type(load_model("m")) is expected


def test_a_users_subclass_does_not_take_over_loading():
    class Mine(C45Classifier):
        _method = "c45"

    save_model(Mine().fit(X, y), "m")
    assert type(load_model("m")) is C45Classifier
