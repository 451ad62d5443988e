"""scikit-learn-style classifiers in an experiment: what they are given, and what is kept of them."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from c45ens import C45Classifier
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId
from c45ens.experiment.external import rival_input
from c45ens.experiment.folder.results import Results
from c45ens.experiment.running.recomputing import recompute
from tests.experiment import toy_rivals
from tests.experiment.support import TOYS, command, run, summary, write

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
    assert rival_input.as_numbers(data, np.arange(5) < 3, scaled=False).tolist() == expected
    standard = (np.array(expected) - [2, 0, 0, 0]) / [(2 / 3) ** 0.5, 1, 1, 1]
    assert rival_input.as_numbers(data, np.arange(5) < 3) == pytest.approx(standard)


def test_rare_levels_share_a_column():
    schema = Schema((Attribute("c", "nominal", tuple(range(1000))),), ("p",))
    data = Dataset(schema, np.arange(1000.0)[:, None], np.zeros(1000, np.int32))
    encoded = rival_input.as_numbers(data, np.ones(1000, bool))
    assert (encoded.shape, set(encoded.sum(axis=1))) == ((1000, rival_input.MAX_INDICATORS), {1})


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
    totals = results.folds.groupby("method")[["errors", "n_test"]].sum()
    assert (totals.errors / totals.n_test).tolist() == pytest.approx([8 / 48] * 2)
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


def on(domain, *methods, **more):
    return run({"domain": domain, "method": list(methods), "evaluation": {"folds": 3}, **more})


def answers(results, domain, method):
    pruning = "pruned" if results.methods[method].settings.obeys_pruning else "unpruned"
    return [fold.prediction.tolist() for fold in results.predictions(domain, 0, method, pruning)]


@pytest.mark.parametrize("domain", ["audiology", "annealing", "autos", "horse-colic", "primary", "odd.arff"])
def test_our_estimator_as_a_rival_is_our_method(domain):
    # A declared column with an id's name, a tick box in some folds, and weights that count.
    rows = (f"{i},{1 if i % 4 else '?'},{'ab'[i > 14 or i % 4 == 0]},{{{0.5 + i % 2}}}" for i in range(30))
    header = "@relation r\n@attribute id numeric\n@attribute t numeric\n@attribute y {a,b}\n@data\n"
    write("odd.arff", header + "\n".join(rows))
    results, label = on(domain, "c45", "c45ens.C45Classifier"), domain.removesuffix(".arff")
    assert results.methods["C45Classifier"].settings.input == "frame"
    assert answers(results, label, "C45Classifier") == answers(results, label, "c45") != []


def test_numbers_are_standardized_as_a_pipeline_would_do_it():
    by_hand = {"name": make_pipeline(StandardScaler(), SVC()), "input": "unscaled"}
    raw = {"name": "sklearn.svm.SVC", "label": "raw", "input": "unscaled"}
    results = on("vehicle", "sklearn.svm.SVC", by_hand, raw)
    assert answers(results, "vehicle", "SVC") == answers(results, "vehicle", "StandardScaler+SVC")
    assert answers(results, "vehicle", "SVC") != answers(results, "vehicle", "raw")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("sklearn.naive_bayes.MultinomialNB", "unscaled"),
        (FOREST, "numbers"),
        ({"name": "sklearn.ensemble.HistGradientBoostingClassifier", "input": "frame"}, "frame"),
        (GridSearchCV(C45Classifier(), {"min_cases": [2, 4]}), "frame"),
        (make_pipeline(ColumnTransformer([("c", OneHotEncoder(), ["pension"])]), SVC()), "frame"),
    ],
)
def test_which_input_a_rival_gets(method, expected):
    [found] = load_plan({"domain": "labor", "method": method}).design.methods.values()
    assert found.settings.input == expected


def test_a_frame_has_categoricals_and_unknowns():
    on("labor", {"name": f"{TOYS}.Spy", "input": "frame"})
    X = toy_rivals.SEEN[0]["X"]
    assert (set(map(str, X.dtypes)), X.shape[1]) == ({"float64", "category"}, 16) and X.isna().any(axis=None)


def test_an_earlier_folders_rival_is_unscaled_and_is_not_computed_again():
    results = Results(Path(__file__).parent / "fixtures/results-v1", recompute=recompute)
    assert results.methods["failing"].settings.input == "unscaled"
    with pytest.raises(InputError, match="computes cells differently"):
        results.cell("labor", 0, "failing")


@pytest.mark.parametrize("sparse", [False, True])
def test_many_levels_take_bounded_memory(sparse):
    schema = Schema(tuple(Attribute(f"c{i}", "nominal", tuple(range(300))) for i in range(30)), ("p",))
    X = np.random.default_rng(0).integers(300, size=(40_000, 30)).astype(float)  # 2.5 GB at 256 columns each
    tracemalloc.start()
    table = rival_input.as_numbers(
        Dataset(schema, X, np.zeros(len(X), np.int32)), X[:, 0] >= 0, sparse=sparse
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6 and (table.sum(axis=1) == 30).all()
    assert not sparse or (table[7].indices == X[7] + 300 * np.arange(30)).all()


@pytest.mark.filterwarnings("error")
def test_no_n_jobs_where_it_only_earns_a_warning():
    assert on("iris", "sklearn.linear_model.LogisticRegression").missing == []


def test_an_instance_shares_the_cells_of_its_path_and_is_left_unfitted():
    forest = RandomForestClassifier(n_estimators=3)
    assert on("iris", {"name": FOREST, "n_estimators": 3}).computed == 3
    assert on("iris", forest).computed == 0 and not hasattr(forest, "estimators_")


def test_a_pipeline_is_seeded_and_keyed_by_its_parameters_and_functions():
    def pipeline(power=1, trees=2):
        return make_pipeline(FunctionTransformer(lambda X: X**power), ExtraTreesClassifier(trees))

    given = pipeline()
    first = summary(on("glass", given).folder)
    assert given[-1].random_state is None and not hasattr(given[-1], "estimators_")
    assert [on("glass", one).computed for one in (pipeline(power=2), pipeline(trees=3), pipeline())] == [
        3,
        3,
        0,
    ]
    for cell in Path("out/cells").iterdir():
        cell.unlink()
    with pytest.raises(InputError, match="do not keep a Pipeline"):
        Results(Path("out"), recompute=recompute).cell("glass", 0, "FunctionTransformer+ExtraTreesClassifier")
    assert summary(on("glass", pipeline()).folder) == first


def test_an_estimators_class_weights_name_the_datas_classes_and_a_pipeline_takes_weights():
    write("d.csv", "x,y\n" + "1,no\n1,no\n1,yes\n" * 6)
    own = {"name": DecisionTreeClassifier(class_weight={"yes": 9, "no": 1}), "label": "own"}
    ours = {
        "name": make_pipeline(StandardScaler(), DummyClassifier()),
        "label": "ours",
        "class_weight": {"yes": 9},
    }
    results = on("d.csv", own, ours)
    assert answers(results, "d", "own") == answers(results, "d", "ours") == [[1] * 6] * 3


def test_a_pipeline_that_does_not_classify_is_refused():
    with pytest.raises(InputError, match="this Pipeline is not a classifier"):
        on("iris", make_pipeline(StandardScaler()))


def test_an_ensembles_members_are_kept_with_their_own_features_and_the_datas_classes():
    bagging = BaggingClassifier(n_estimators=5, max_features=2, random_state=0)
    others = (
        OneVsRestClassifier(LogisticRegression()),
        {"name": "sklearn.ensemble.GradientBoostingClassifier", "n_estimators": 2},
    )
    results = on("iris", {"name": bagging, "input": "unscaled"}, *others)
    assert results.folds.groupby("method").members.max().tolist() == [5, 1, 1]
    iris, cell = load_dataset("iris"), results.cell("iris", 0, "BaggingClassifier")
    bagging.fit(np.delete(iris.X, cell.rows, 0), np.delete(iris.y, cell.rows))
    pairs = zip(bagging.estimators_, bagging.estimators_features_, strict=True)
    expected = [tree.predict(iris.X[cell.rows][:, columns]).tolist() for tree, columns in pairs]
    assert cell.outcomes["unpruned"].member_predictions.tolist() == expected
    assert command("plot", "kappa", "--results", "out", "--output", "kappa.png").exit_code == 0


def test_members_name_the_datas_classes_where_a_fold_lacks_one():
    write("d.csv", "x,y\n1,a\n" + "2,b\n3,c\n" * 12)
    results = on("d.csv", {"name": FOREST, "n_estimators": 3, "bootstrap": False})
    for cell in results.cells(CellId("d", 0, "RandomForestClassifier", 0, fold) for fold in range(3)):
        assert (cell.outcomes["unpruned"].member_predictions == np.maximum(cell.truth, 1)).sum() == 3 * len(
            cell.rows
        )


def test_a_refusal_within_a_cell_is_in_the_configs_words():
    with pytest.raises(InputError) as refusal:
        on("iris", f"{TOYS}.Refusing")
    assert str(refusal.value) == "iris: too many unknowns. Use `domain: {path: ..., unknown_as_level: [a]}`."
