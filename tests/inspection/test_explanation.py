"""Each column's contribution to a probability, and the reasons in words."""

import io
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier, EnsembleClassifier, load_model, read_data
from c45ens.ensembles import Committee, SingleTree, make_learner
from c45ens.ensembles.costs import read_costs
from c45ens.ensembles.methods.naive_bayes import NaiveBayes
from c45ens.ensembles.rules.rule_set import RuleSet
from c45ens.inspection import explainer
from c45ens.inspection.explain.contributions import Contributions, propagate
from c45ens.inspection.explainer import Explainer
from c45ens.inspection.kinds import committees, contributions_of, generic, meta_learners
from c45ens.models.model import fit_model
from c45ens.tree import TreeSettings, grow_variants
from c45ens.tree.conditions import Condition
from tests.ensembles.samples import fitted, mixed, task_of
from tests.ensembles.test_contract import learner  # noqa: F401
from tests.samples import c45ens
from tests.tree.golf import GOLF
from tests.tree.naive import NaiveC45
from tests.tree.tables import random_problem, table

pytestmark = pytest.mark.filterwarnings("error")


def model_of(learner, data, seed=0):  # noqa: F811
    return fit_model(learner, data, np.ones(len(data)), prune=True, seed=seed, jobs=1)


@pytest.mark.parametrize("seed", range(2))
def test_contributions_add_up_for_every_method(learner, seed, monkeypatch):  # noqa: F811
    def checked(step, inputs, total):
        # Settling would hide a step that is not the classifier's own.
        if not (np.isnan(X).any() and getattr(learner.options, "combiner", "") == "likelihood"):
            np.testing.assert_allclose(step(*(one.total for one in inputs)), total, atol=1e-9)
        return propagate(step, inputs, total)

    for module in committees, generic, meta_learners:
        monkeypatch.setattr(module, "propagate", checked)
    n_classes = 2 if getattr(learner.options, "needs_two_classes", False) else 3
    data = mixed(n_classes=n_classes, seed=seed)
    costly = replace(learner, costs=read_costs({"A": {"B": 4}})) if seed else learner
    model, unknown = model_of(costly, data, seed), 0.2 * seed
    X = np.vstack([mixed(40, n_classes, unknown=unknown, seed=9).X, np.full((seed, 5), np.nan)])
    found = Explainer(model).contributions(X)
    np.testing.assert_allclose(
        found.base + found.by_column.sum(axis=1), model.decision_policy.predict_proba(X), atol=1e-12
    )
    np.testing.assert_allclose(found.base.sum(axis=1), 1)
    assert found.by_column.any() == (learner.method != "majority")
    assert learner.method == "rules" or not found.by_column[np.isnan(X)].any()
    np.testing.assert_allclose(
        Explainer(model).contributions(X[7:8]).by_column[0], found.by_column[7], atol=1e-9
    )


def naive_contributions(naive, root, values, score):
    """The base and the contributions of one row, by recursion."""

    def shares(node):
        return [(child, sum(child["weights"]) / sum(node["weights"])) for child in node["children"]]

    def mean(node):
        return (
            sum(share * mean(child) for child, share in shares(node)) if "children" in node else score(node)
        )

    def descend(node, fraction):
        if "children" not in node:
            return
        branch = naive.branch(node, values[node["attribute"]])
        if branch is None:
            for child, share in shares(node):
                descend(child, fraction * share)
        else:
            contributions[node["attribute"]] += fraction * (mean(node["children"][branch]) - mean(node))
            descend(node["children"][branch], fraction)

    contributions = np.zeros((len(values), naive.n_classes))
    descend(root, 1)
    return mean(root), contributions


@pytest.mark.parametrize("seed", range(24))
def test_contributions_are_those_of_a_naive_walk(seed):
    data, weights, settings = random_problem(seed, 60)
    settings = settings.model_copy(update={"subsets": seed % 4 == 3 and data.schema.n_levels.max() < 9})
    naive, trees = NaiveC45(data, weights, settings), grow_variants(data, weights, settings, [False, True])
    roots, votes = [naive.grow(), naive.tidy(naive.prune(naive.grow()))], np.array([0.25, 0.75])
    known = np.nan_to_num(data.X[:10])
    gapped = np.where(np.random.default_rng(seed).random(known.shape) < 0.3, np.nan, known)

    def distribution(leaf):
        return naive.classify(leaf, None)

    def vote(leaf):
        return np.eye(data.n_classes)[distribution(leaf).round(9).argmax()]

    for rule, score, X in ("distribution", distribution, gapped), ("vote", vote, known):
        found = contributions_of(Committee(trees, 4 * votes, np.ones(data.n_classes), rule))(X)
        for at, values in enumerate(X):
            bases, contributions = zip(
                *(naive_contributions(naive, root, values, score) for root in roots), strict=True
            )
            np.testing.assert_allclose(found.base[at], votes @ bases, atol=1e-9)
            np.testing.assert_allclose(found.by_column[at], np.tensordot(votes, contributions, 1), atol=1e-9)


def test_a_step_shares_its_change_by_the_stated_rule():
    # From 1, the columns add 1, 2 and 3, and the step cubes. First: 7, 26, 63. Last: 127, 218, 279.
    inputs = Contributions.summed(np.ones(1), np.array([[[1.0], [2], [3], [0]]]))
    found = propagate(lambda x: x**3, [inputs], np.array([[343.0]]))
    assert found.base == 1
    np.testing.assert_allclose(found.by_column.ravel(), np.array([67, 122, 171, 0]) * 342 / 360)


def test_naive_bayes_by_its_evidence_equals_any_classifier_by_its_values():
    data = mixed()
    bayes = NaiveBayes.learn(task_of(data))
    general = contributions_of.dispatch(object)(bayes)(data.X)
    np.testing.assert_allclose(contributions_of(bayes)(data.X).by_column, general.by_column, atol=1e-7)


@pytest.mark.parametrize("method", ["bagging", "robust", "stacking", "grading", "arbiter-tree"])
def test_the_column_that_decides_gets_the_credit(method):
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:, 1] += np.sign(X[:, 1])
    data = table(X, (X[:, 1] > 0).astype(int))
    own = contributions_of(fitted(method, data))(X).by_column[np.arange(200), :, data.y]
    assert own[:, 1].mean() > 0.4 > 0.05 > np.abs(own[:, [0, 2]]).mean()


def test_a_test_with_many_levels_and_a_level_that_it_never_saw():
    data = table(np.arange(40) % 4, np.arange(40) % 2, [100])
    model = model_of(make_learner("c45", tree=TreeSettings()), data)
    X = np.array([[1.0], [77]])
    assert [str(path) for (path,) in Explainer(model).reasons(X)] == [
        "a0 = 1 -> 1 (10 of 10 cases)",
        "a0 has a level that no case had here -> 0 (0 of 0 cases)",
    ]
    assert contributions_of(SingleTree(model.tree))(X).by_column.tolist() == [[[-0.5, 0.5]], [[0.5, -0.5]]]


def test_a_row_that_reaches_many_leaves_lists_the_heaviest():
    model = model_of(make_learner("c45"), table(np.arange(200) % 20, np.arange(200) % 2, [20]))
    (paths,) = Explainer(model).reasons(np.array([[math.nan]]))
    assert len(paths) == 8 and str(paths[-1]) == "65.0% of the row: 13 more leaves"


def test_a_rule_set_on_paper():
    data = table([[1, 1], [1, 0], [0, 0]], [1, 0, 0])
    premise, counts = (Condition(0, above=0.0), Condition(1, above=0.0)), np.array([[0.0, 3], [9, 0]])
    rules = RuleSet([premise], counts, np.ones(2), data.schema.n_levels)
    found = Explainer(replace(model_of(make_learner("rules"), data), classifier=rules))
    # Each rule has one more case, of which a quarter is of class 1.
    fired, default = 3.25 / 4, 0.25 / 10
    base = (3 * fired + 9 * default) / 12
    up, down = fired - base, default - base
    np.testing.assert_allclose(
        found.contributions(data.X).by_column[..., 1], [[up / 2] * 2, [0, down], [down / 2] * 2]
    )
    assert [str(path) for (path,) in found.reasons(data.X[:2])] == [
        "a0 > 0 and a1 > 0 -> 1 (rule 1, 3 of 3 cases)",
        "no rule applies -> 0 (the default, 9 of 9 cases)",
    ]


@pytest.fixture
def golf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("golf.csv").write_text(GOLF)
    Path("new.csv").write_text(
        "id,outlook,temperature,humidity,windy\n=a(),sunny,70,70,true\nb,,70,90,false\n"
    )
    c45ens("fit", "golf.csv", "-o", "m")
    return read_data("golf.csv", "play")


def test_golf_on_paper(golf):
    X, y = golf
    why = C45Classifier().fit(X, y).explain(X.iloc[[8, 5]].set_axis(["mon", "tue"]))
    assert why.index.tolist() == [("mon", "no"), ("mon", "yes"), ("tue", "no"), ("tue", "yes")]
    assert why.columns.tolist() == [*X.columns, "base", "reason"]
    *figures, reason = why.loc["mon", "yes"]
    assert figures == pytest.approx([2 / 5 - 9 / 14, 0, 1 - 2 / 5, 0, 9 / 14])
    assert reason == "outlook = sunny and humidity <= 75 -> yes (2 of 2 cases)"


def test_text_gives_the_fractions_of_an_unknown_value(golf):
    text = c45ens("explain", "m", "new.csv", "--row", 2).stdout
    assert text.startswith("Row 2: yes, with probability 0.643\n")
    assert (
        "35.7% of the row: outlook unknown (35.7% as = sunny) humidity > 75 -> no (3 of 3 cases)"
        in " ".join(text.split())
    )
    # Humidity takes 5/14 of the row from 2/5 to 0.
    assert ["humidity", "=", "90", "-0.143", "+0.143"] in [line.split() for line in text.splitlines()]


@pytest.mark.parametrize("method", ["c45", "boosting"])
def test_csv_equals_python_in_blocks_of_any_size(golf, method, monkeypatch):
    c45ens("fit", "golf.csv", "-o", "m", "--method", method)
    estimator, X = load_model("m"), golf[0]
    expected = estimator.explain(X)
    monkeypatch.setattr(explainer, "BLOCK_CONTRIBUTIONS", 30)
    pd.testing.assert_frame_equal(estimator.explain(X), expected)
    printed = pd.read_csv(io.StringIO(c45ens("explain", "m", "golf.csv").stdout))
    printed = printed.assign(row=printed["row"] - 1).set_index(["row", "class"]).sort_index()
    pd.testing.assert_frame_equal(printed[expected.columns], expected, check_index_type=False)
    np.testing.assert_allclose(printed["probability"].unstack(), estimator.predict_proba(X), atol=1e-11)
    assert printed["prediction"].iloc[::2].tolist() == estimator.predict(X).tolist()


@pytest.mark.parametrize("command", ["explain", "predict"])
def test_a_long_file_shows_progress(golf, command, monkeypatch):
    assert "/14 rows" not in c45ens(command, "m", "golf.csv").stderr
    for name in "inspection.explainer.BLOCK_CONTRIBUTIONS", "models.model.BLOCK_SCORES":
        monkeypatch.setattr(f"c45ens.{name}", 2)
    for name in "_QUIET_SECONDS", "_LOG_SECONDS":
        monkeypatch.setattr(f"c45ens.cli.meter.{name}", -1)
    assert f"{command}: 50%, 7/14 rows" in c45ens(command, "m", "golf.csv").stderr


def test_text_stays_text_and_names_do_not_clash(golf):
    Path("odd.csv").write_text(GOLF.replace("outlook", "=look()").replace("windy", "base"))
    c45ens("fit", "odd.csv", "-o", "odd")
    header, line, *_ = c45ens("explain", "odd", "odd.csv", "--keep", "humidity").stdout.splitlines()
    assert header.split(",") == [
        *("input_humidity", "row", "prediction", "class", "probability"),
        *("'=look()", "temperature", "humidity", "input_base", "base", "reason"),
    ]
    assert line.startswith("85,1,no,") and ",'=look() = sunny and" in line


@pytest.mark.parametrize("number", [0, 3])
def test_a_row_that_is_not_there(golf, number):
    error = c45ens("explain", "m", "new.csv", "--row", number, status=1).stderr
    assert "new.csv" in error and f"2 rows, and no row {number}" in error


def test_arrays_and_classes_in_the_order_of_predict_proba():
    data = mixed()
    y = pd.Categorical.from_codes(data.y, ["z", "a", "m"])
    estimator = EnsembleClassifier("bagging", n_estimators=5, random_state=0).fit(data.X, y)
    summed = estimator.explain(data.X).sum(axis=1).unstack()
    assert summed.columns.tolist() == estimator.classes_.tolist()
    np.testing.assert_allclose(summed, estimator.predict_proba(data.X), atol=1e-12)


def test_float32_values_are_shown_as_the_file_has_them(tmp_path):
    frame = pd.DataFrame({"dose": [0.1, 0.2] * 4, "y": ["low", "high"] * 4})
    train, new, model = (tmp_path / name for name in ("train.csv", "new.parquet", "model"))
    frame.to_csv(train, index=False)
    frame.astype({"dose": "float32"}).to_parquet(new)
    c45ens("fit", train, "-o", model)
    assert "dose = 0.2 " in c45ens("explain", model, new, "--row", 2).stdout
    assert c45ens("predict", model, new, "--keep", "dose").stdout.split()[1:3] == ["0.1,low", "0.2,high"]


def test_a_probability_that_costs_have_moved_is_named_so(tmp_path):
    (path := tmp_path / "data.csv").write_text("x,y\n1,no\n2,yes\n3,no\n")
    c45ens("fit", path, "--cost", "yes:no=6", "-o", tmp_path / "model")
    printed = c45ens("explain", tmp_path / "model", path, "--row", 1).stdout
    assert printed.startswith("Row 1: yes, with cost-weighted probability 0.750")  # 6 x 1 against 2
