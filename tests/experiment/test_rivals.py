from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.running import rival_fitting
from tests.experiment import toy_rivals
from tests.experiment.support import TOYS, run, summary, write

FOREST = "sklearn.ensemble.RandomForestClassifier"


@pytest.fixture(autouse=True)
def forget():
    toy_rivals.SEEN.clear()


def test_a_rival_gives_its_own_answers_on_the_shared_folds():
    results = run({"domain": "iris", "method": ["c45", "sklearn.naive_bayes.GaussianNB"]})
    iris, cell = load_dataset("iris"), results.cell("iris", 0, "GaussianNB", fold=3)
    assert cell.rows.tolist() == results.cell("iris", 0, "c45", fold=3).rows.tolist()
    direct = GaussianNB().fit(np.delete(iris.X, cell.rows, 0), np.delete(iris.y, cell.rows))
    assert cell.outcomes["unpruned"].prediction.tolist() == direct.predict(iris.X[cell.rows]).tolist()


def test_a_random_rival_is_reproducible_on_mixed_and_unknown_values():
    given = "{max_depth: None, max_features: 0.5, bootstrap: false}"
    method = f"{{name: {FOREST}, n_estimators: 3, params: {given}}}"
    config = f"domain: labor\nmethod: {method}\nevaluation: {{folds: 3}}"
    results = run(config, "one")
    params = results.methods["RandomForestClassifier"].settings.params
    assert params == {"bootstrap": False, "max_features": 0.5, "n_estimators": 3}
    assert (results.missing, summary("one")) == ([], summary(run(config, "two", jobs=2).folder))


def test_a_rivals_stored_cells_serve_any_pruning_as_fresh_ones_would():
    config = {"domain": "iris", "method": "sklearn.naive_bayes.GaussianNB", "evaluation": {"folds": 2}}
    run(config, "used")
    inner = config | {"pruning": "inner-cv"}
    assert summary(run(inner, "used").folder) == summary(run(inner, "fresh").folder)


def test_a_rival_is_seeded_and_has_one_thread():
    run({"domain": "iris", "method": f"{TOYS}.Spy", "evaluation": {"folds": 2}}, jobs=2)
    first, second = toy_rivals.SEEN
    assert first["random_state"] != second["random_state"]
    assert (first["n_jobs"], first["threads"]) == (1, {1})


def test_a_class_missing_from_a_fold_is_mapped_around():
    write("d.csv", "x,y\n1,a\n" + "2,b\n3,c\n4,c\n" * 4)
    results = run({"domain": "d.csv", "method": f"{TOYS}.Spy", "evaluation": {"folds": 2}})
    assert sorted(np.unique(seen["y"]).tolist() for seen in toy_rivals.SEEN) == [[0, 1], [0, 1, 2]]
    assert all((fold.prediction == 2).all() for fold in results.predictions("d", 0, "Spy", "unpruned"))


def test_encoding_and_imputation_come_from_the_training_rows():
    attributes = (Attribute("n"), Attribute("c", "nominal", ("a", "b", "z")), Attribute("id", unused="an id"))
    X = np.array([[1, 0, 1], [3, 1, 2], [np.nan, 1, 3], [1000, 2, 4], [np.nan, np.nan, 5]])
    data = Dataset(Schema(attributes, ("p", "q")), X, np.zeros(5, np.int32))
    # The number, whether it is unknown, and levels a and b. The median is of 1 and 3.
    expected = [[1, 0, 1, 0], [3, 0, 0, 1], [2, 1, 0, 1], [1000, 0, 0, 0], [2, 1, 0, 0]]
    assert rival_fitting.encode_for_rival(data, np.arange(5) < 3).tolist() == expected


def test_rare_levels_share_a_column():
    schema = Schema((Attribute("c", "nominal", tuple(range(1000))),), ("p",))
    data = Dataset(schema, np.arange(1000.0)[:, None], np.zeros(1000, np.int32))
    encoded = rival_fitting.encode_for_rival(data, np.ones(1000, bool))
    assert (encoded.shape, set(encoded.sum(axis=1))) == ((1000, rival_fitting.MAX_INDICATORS), {1})


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (f"{TOYS}.not_a_class", "not a classifier class"),
        (f"{TOYS}.NotAClassifier", "not a classifier class"),
        ("pathlib.Path", "not a classifier class"),
        ("sklearn.linear_model.LinearRegression", "not a classifier class"),
        ("no_such_package.Learner", "Install it"),
        ("sklearn.ensemble.RandomForrestClassifier", "Did you mean 'RandomForestClassifier'?"),
        ("RandomForestClassifier", "full import path"),
        ({"name": FOREST, "n_estimator": 5}, "Did you mean 'n_estimators'?"),
        ({"name": FOREST, "n_estimators": -1}, "'n_estimators' parameter"),
        ({"name": FOREST, "class_weight": object()}, "finite numbers, text"),
    ],
)
def test_a_bad_rival_is_refused_before_anything_is_called(method, expected):
    with pytest.raises(InputError) as caught:
        load_plan({"domain": "iris", "method": method})
    assert expected in str(caught.value)
    assert not toy_rivals.SEEN


def test_case_weights_are_passed_on_or_the_rival_is_refused():
    rows = "1,a,{10}\n" * 4 + "1,b\n" * 8
    write("w.arff", f"@relation w\n@attribute x numeric\n@attribute y {{a,b}}\n@data\n{rows}")
    config = {"domain": "w.arff", "evaluation": {"folds": 2}}
    results = run(config | {"method": ["c45", "sklearn.dummy.DummyClassifier"]})
    assert results.folds.groupby("method").errors.sum().tolist() == [8, 8]
    with pytest.raises(InputError, match="takes no case weights"):
        load_plan(config | {"method": f"{TOYS}.Majority"})


def test_a_new_version_or_an_edited_source_is_computed_afresh(monkeypatch):
    source = f"import {TOYS} as toys\nclass Mine(toys.Majority): pass\n"
    write("my_learner.py", source)
    monkeypatch.syspath_prepend(Path.cwd())
    config = {"domain": "iris", "method": "my_learner.Mine", "evaluation": {"folds": 2}}
    counts = [run(config).computed for _ in range(2)]
    write("my_learner.py", source + "# edited\n")
    counts.append(run(config).computed)
    monkeypatch.setattr("my_learner.__version__", "2.0", raising=False)
    counts.append(run(config).computed)
    assert counts == [2, 0, 2, 2]
