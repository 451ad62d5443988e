"""Class weights and costs in a config."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from c45ens import C45Classifier, InputError, load_domain, run_experiment
from c45ens.datasets.loading import load_dataset
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.design import CellId
from c45ens.experiment.folder.results import Results
from c45ens.experiment.spelling import config_text
from tests.experiment.support import TOYS, command, run, write

BAYES = "sklearn.naive_bayes.GaussianNB"
FOREST = "sklearn.ensemble.RandomForestClassifier"
IRIS = load_dataset("iris")
A, B, C = IRIS.schema.classes
BASE = {"domain": "iris", "method": ["c45", BAYES], "evaluation": {"folds": 2}}


def test_cells_give_the_answers_of_python_and_of_the_rival():
    given = {"class_weight": {B: 4}, "costs": {C: {B: 30}}}
    results = run(BASE | given)
    matrix = [[0, 1, 1], [1, 0, 1], [1, 30, 0]]
    assert results.domains["iris"].costs == matrix
    (X, y), cell = load_domain("iris"), results.cell("iris", 0, "c45")
    train = ~np.isin(np.arange(150), cell.rows)
    tree = C45Classifier(**given).fit(X[train], y[train])
    plain = C45Classifier(class_weight={B: 4}).fit(X[train], y[train])  # cells keep what costs start from
    np.testing.assert_allclose(cell.outcomes["pruned"].proba, plain.predict_proba(X[~train]), atol=1e-12)
    assert tree.classes_[cell.outcomes["pruned"].prediction].tolist() == tree.predict(X[~train]).tolist()
    bayes = GaussianNB().fit(IRIS.X[train], IRIS.y[train], np.where(IRIS.y[train] == 1, 4, 1))
    cheapest = (bayes.predict_proba(IRIS.X[~train]) @ matrix).argmin(axis=1)
    assert (cheapest != bayes.predict(IRIS.X[~train])).any()
    assert results.cell("iris", 0, "GaussianNB").outcomes["unpruned"].prediction.tolist() == cheapest.tolist()


def test_evaluate_takes_them_as_flags():
    flags = ["--method", "c45", "--folds", "2", "--class-weight", f"{B}=4", "--cost", f"{C}:{B}=30"]
    flags += ["--cost", f"{C}:{A}=30"]
    printed = command("evaluate", "iris", *flags, "--out", "flags")
    ours, theirs = Results(Path("flags")), run(BASE | {"class_weight": {B: 4}, "costs": {C: {B: 30, A: 30}}})
    assert (ours.domains, ours.methods["c45"]) == (theirs.domains, theirs.methods["c45"])
    assert ours.methods["majority"].settings.class_weight is None
    assert f"always answering {C!r}" in " ".join(printed.output.split())


def test_the_curve_ends_at_the_cheapest_predictions():
    config = {"method": "bagging", "ensemble_size": 5, "costs": {C: {B: 500}}, "pruning": "inner-cv"}
    cell = run(BASE | config).cell("iris", 0, "bagging")
    for outcome in cell.outcomes.values():
        assert outcome.staged_errors[-1] == np.count_nonzero(outcome.prediction != cell.truth)
        assert (outcome.proba.argmax(axis=1) != outcome.prediction).any()


@pytest.mark.parametrize("method", ["c45", "GaussianNB"])
def test_each_setting_has_cells_of_its_own(method):
    def key(**given):
        return load_plan(BASE | given).design.spec(CellId("iris", 0.0, method)).key

    settings = [{}, {"class_weight": "balanced"}, {"class_weight": {A: 2}}, {"costs": {A: {B: 2}}}]
    assert len({key(**given) for given in settings}) == len(settings)
    assert key(class_weight={A: 2, B: 3}) == key(class_weight={B: 3, A: 2})


def test_entries_override_the_shared_settings_and_are_written_back():
    config = {
        "domain": ["iris", {"name": "iris", "label": "own", "costs": {B: {A: 7}}}],
        "method": ["c45", {"name": "bagging", "class_weight": {A: 2}}, BAYES, FOREST],
        "class_weight": "balanced",
        "costs": {A: {B: 2}},
    }
    design = load_plan(config).design
    weights = [method.settings.class_weight for method in design.methods.values()]
    assert weights == ["balanced", ((A, 2),), "balanced", None]
    assert design.methods["RandomForestClassifier"].settings.params == {"class_weight": "balanced"}
    assert [(x.costs[0][1], x.costs[1][0]) for x in design.domains.values()] == [(2, 1), (1, 7)]
    again = load_plan(write("c.yaml", config_text(design))).design
    assert (again.methods, again.domains) == (design.methods, design.domains)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"costs: {{{A}: {{rose: 2}}}}", "line 2: costs: on iris: 'rose' is not a class"),
        ("costs: 5", "line 2: costs: should be"),
        (
            f"class_weight: {{{A}: 1, {B}: 1, {C}: 1, rose: 2}}",
            "class_weight: on iris: 'rose' is not a class",
        ),
        ("class_weight: even", "line 2: class_weight: should be 'balanced'"),
        (f"method: {{name: {TOYS}.Majority, class_weight: balanced}}", "takes no case weights"),
    ],
)
def test_mistakes_are_named_before_any_fit(line, words):
    with pytest.raises(InputError, match=words):
        load_plan(write("c.yaml", f"domain: iris\n{line}"))


def test_a_rival_without_probabilities_is_said_to_ignore_costs():
    [notice] = load_plan(BASE | {"method": f"{TOYS}.Majority", "costs": {A: {B: 2}}}).notices
    assert "ignore the costs" in str(notice)


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")
def test_a_column_of_counts_is_evaluated_as_the_rows_that_it_stands_for():
    counted = pd.DataFrame(
        {"x": list("aabbc"), "n": [90, 10, 1, 49, 0], "y": ["no", "yes", "no", "yes", "no"]}
    )
    spelt_out = counted.loc[counted.index.repeat(counted["n"]), ["x", "y"]]
    found = [
        run_experiment({"domain": {"target": "y", **domain}, "method": "c45"}, out=out)
        for out, domain in [
            ("counted", {"data": counted, "weight": "n", "weighting": "counts"}),
            ("spelt", {"data": spelt_out}),
        ]
    ]
    sizes = ["n_test", "n_train"]
    assert found[0].folds[sizes].equals(found[1].folds[sizes])
    assert found[0].errors["error"].item() == pytest.approx(11 / 150)


@pytest.mark.parametrize(
    "estimator",
    [
        RandomForestClassifier(class_weight="balanced_subsample"),
        LogisticRegression(class_weight={"M": 5, "R": 1}),
        make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")),
    ],
)
def test_an_estimators_own_class_weight_comes_before_the_shared_one(estimator):
    def spec(method, **shared):
        (info,) = load_plan({"domain": "sonar", "method": method, **shared}).design.methods.values()
        return info.settings

    assert spec(estimator, class_weight="balanced") == spec(estimator)
    assert spec(LogisticRegression(), class_weight="balanced") != spec(LogisticRegression())
