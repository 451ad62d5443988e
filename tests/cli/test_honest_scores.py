"""Tables on which a plain cross-validation misleads, each with the score that is right."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from c45ens import BaggedC45Classifier, BoostedC45Classifier, InputError, NoticeWarning, load_model
from c45ens.analysis.comparison import compare
from c45ens.analysis.scores import Scores
from c45ens.experiment.config.plan import load_plan
from tests.experiment.support import run
from tests.report.answered import auc_within_folds
from tests.report.invented import invent, study
from tests.samples import c45ens

QUICK = ("--method", "c45", "--method", "bagging", "--ensemble-size", 15)
NO_BETTER = "No method is significantly better"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def noise(rng, n_rows=300, rate=0.5):
    table = pd.DataFrame(rng.normal(size=(n_rows, 4)).round(3), columns=list("abcd"))
    return table.assign(y=np.where(rng.random(n_rows) < rate, "yes", "no"))


def passengers(factor=1):
    """A frequency table in which 190 of 1,000 cases are not of their segment's commoner class."""
    counts = {"first": [(40, 10), (10, 90)], "second": [(150, 50), (20, 80)], "third": [(370, 80), (80, 20)]}
    rows = [
        (deck, sex, factor * count, label)
        for deck, by_sex in counts.items()
        for sex, pair in zip("mf", by_sex, strict=True)
        for label, count in zip(["no", "yes"], pair, strict=True)
    ]
    return pd.DataFrame(rows, columns=["deck", "sex", "n", "y"])


def evaluate(table, *flags, status=0):
    table.to_csv("data.csv", index=False)
    return c45ens("evaluate", "data.csv", "--target", "y", *flags, status=status)


def scores(table, *flags):
    """The metrics by method, and all that is said beside them."""
    result = evaluate(table, "--format", "csv", *QUICK, *flags)
    return pd.read_csv(io.StringIO(result.stdout), index_col="method"), result.stderr


def test_importance_weights_keep_their_rows_whole(rng):
    table, said = scores(noise(rng).assign(priority=rng.integers(1, 6, 300)), "--weight", "priority")
    assert table["auc"].to_numpy() == pytest.approx(0.5, abs=0.1) and NO_BETTER in said


@pytest.mark.parametrize("factor", [1, 2_000, 10**9])
def test_a_frequency_table_is_split_case_by_case_however_large(factor):
    table, said = scores(passengers(factor), "--weight", "n")
    assert table["error"][["majority", "c45"]].tolist() == pytest.approx([0.33, 0.19], abs=0.01)
    assert table["error_ci"]["c45"] < 0.05 / factor**0.5 and f"{1000 * factor:,} in all" in said


@pytest.mark.parametrize(
    "flags",
    [
        ("--method", "boosting", "--cost", "yes:no=2"),
        ("--method", "boosting", "--combiner", "performance"),
        ("--method", "bagging", "--selection", "out-of-bag"),
        *(
            ("--method", name)
            for name in ("robust", "stacking", "grading", "rules", "arbiter-tree", "combiner-tree")
        ),
    ],
)
def test_fit_gives_the_model_of_the_cases_that_are_counted(flags):
    table = passengers()
    table.to_csv("data.csv", index=False)
    said = c45ens("fit", "data.csv", "--weight", "n", *flags, "-o", "model").stderr
    predicted = load_model("model").predict(table[["deck", "sex"]])
    assert table["n"][predicted != table["y"]].sum() == 190, said


def test_counts_that_may_be_weights_stop_each_command_until_the_user_says():
    table = passengers().drop(columns="sex")
    assert "--weighting counts" in evaluate(table, "--weight", "n", status=1).stderr
    assert "--weighting relative" in c45ens("fit", "data.csv", "--weight", "n", status=1).stderr
    with pytest.raises(InputError, match="weighting: counts"):
        load_plan({"domain": {"path": "data.csv", "weight": "n"}})
    assert scores(table, "--weight", "n", "--weighting", "counts")[0]["error"]["majority"] == 0.33


def test_survey_weights_count_in_every_metric_and_in_the_baseline(rng):
    sample = noise(rng)
    sample = sample.assign(
        a=sample["a"] + (sample["y"] == "yes"), w=np.where(sample["y"] == "yes", 1.5, 48.5)
    )
    table, _ = scores(sample, "--weight", "w", "--predictions", "p.csv")
    assert table["error"]["majority"] == pytest.approx(np.average(sample["y"] == "yes", weights=sample["w"]))
    rows = pd.read_csv("p.csv").query("method == 'bagging'")
    y, proba = (rows["label"] == "yes").to_numpy(), rows[["proba_no", "proba_yes"]].to_numpy()
    said, weights = rows["prediction"] == "yes", {"sample_weight": sample["w"]}
    assert table.loc["bagging"].iloc[:5].tolist() == pytest.approx(
        [
            metrics.zero_one_loss(y, said, **weights),
            1 - metrics.balanced_accuracy_score(y, said, **weights),
            auc_within_folds(y, proba, rows["fold"].to_numpy(), sample["w"].to_numpy()),
            metrics.log_loss(y, proba, **weights),
            metrics.brier_score_loss(y, proba[:, 1], **weights),
        ]
    )


@pytest.mark.parametrize("copies", [{"yes": 2, "no": 2}, {"yes": 8, "no": 1}], ids=["doubled", "oversampled"])
def test_copies_do_not_raise_the_scores(rng, copies):
    table = noise(rng, rate=0.25)
    copied = table.loc[table.index.repeat(table["y"].map(copies))]
    (plain, _), (kept, said), (split, _) = scores(table), scores(copied), scores(copied, "--units", "rows")
    assert kept["auc"].tolist() == pytest.approx(plain["auc"].tolist(), abs=0.1)
    assert kept["auc_ci"]["majority"] == pytest.approx(plain["auc_ci"]["majority"])
    assert split["auc"]["bagging"] > 0.8 and "--units rows" in said


def test_rows_that_match_by_chance_are_no_copies(rng):
    table = pd.DataFrame(rng.choice(["yes", "no"], (400, 3)), columns=["parent", "friend", "y"])
    assert not re.search("identical|copy|Remove", scores(table)[1])


def test_groups_reach_the_inner_folds_of_an_estimator(rng):
    subjects = noise(rng, 60)
    visits = subjects.loc[subjects.index.repeat(6)]
    X, y = visits[list("abcd")] + rng.normal(0, 0.01, (360, 4)), visits["y"]
    by_row, by_subject = (
        BaggedC45Classifier(40, oob_score=True).fit(X, y, groups=groups) for groups in (None, visits.index)
    )
    assert by_row.oob_error_ < 0.1 and by_subject.oob_error_ > 0.35
    costly = BoostedC45Classifier(10, min_cases=12, costs={"yes": {"no": 1.01}}).fit(
        X, y, groups=visits.index
    )
    assert costly.predict_proba(noise(rng)[list("abcd")]).max(axis=1).mean() < 0.75


def test_an_out_of_bag_error_says_when_copies_keep_cases_in_every_bag(rng):
    table = noise(rng, 100)
    table = table.loc[table.index.repeat(np.where(table["y"] == "yes", 9, 1))]
    with pytest.warns(NoticeWarning, match=r"leaves out \d\d% of the cases"):
        BaggedC45Classifier(30, oob_score=True).fit(table[list("abcd")], table["y"])


def test_an_id_that_repeats_with_one_class_becomes_the_group(rng):
    trial = noise(rng).assign(id=np.arange(300) // 5, y=rng.choice(["drug", "placebo"], 60).repeat(5))
    table, said = scores(trial)
    assert table["error"].min() > 0.35 and "'id' repeats" in said and "grouped by 'id'" in said
    said = scores(trial.assign(y=rng.permutation(trial["y"])))[1]
    assert "--group id" in said and "grouped by" not in said


def test_a_measurement_is_no_id_whatever_its_name(rng):
    table = noise(rng).assign(mach_number=rng.random(300).round(3))
    assert "mach_number" not in scores(pd.concat([table, table]))[1]


@pytest.mark.parametrize("name", ["X", "EmployeeNumber", "...1", "level_0"])
def test_row_numbers_are_set_aside_whatever_their_name(rng, name):
    numbers = np.sort(rng.choice(900, 300, replace=False))
    table, said = scores(noise(rng).sort_values("y").assign(**{name: numbers}))
    assert table["error"].min() > 0.4 and re.search(f"Not used.*'{name}'", said)


def test_a_lone_column_of_row_numbers_opens_the_verdict():
    table = pd.DataFrame({"n": range(100), "y": ["no"] * 50 + ["yes"] * 50})
    assert evaluate(table, *QUICK).stdout.startswith("'n' is the only column, and looks like a row number.")


def test_a_column_that_gives_the_target_away_opens_the_verdict_and_the_report(rng):
    table = noise(rng)
    table = table.assign(status=table["y"].map({"yes": "closed", "no": "open"}))
    lines = evaluate(table, *QUICK).stdout.splitlines()
    assert lines[0].startswith("'status' alone gives the target away.") and lines[-1].endswith(
        "--ignore status"
    )
    assert "alone gives the target away" in Path(c45ens("report").stdout.strip()).read_text("utf-8")
    [warning] = load_plan({"domain": {"path": "data.csv", "target": "y"}}).warnings
    assert "ignore: [status]" in str(warning)


@pytest.mark.parametrize("flags", [("--order", "day", "--folds", 10), ("--folds", 20)])
def test_a_tree_with_the_baselines_answers_has_its_auc(rng, flags):
    n_rows = 400 if "--order" in flags else 50
    table = noise(rng, n_rows, rate=np.linspace(0.05, 0.4, n_rows)).assign(day=np.arange(n_rows))
    found, said = scores(table, *flags, "--min-cases", 1000)
    assert found["auc"].tolist() == [0.5] * 3 and NO_BETTER in said


def test_repeats_of_the_same_forward_folds_change_no_verdict_or_interval(rng):
    table = noise(rng)
    table = table.assign(a=table["a"] + (table["y"] == "yes"), day=np.arange(300))
    found = []
    for repeats in (1, 10):
        domain = {"data": table, "target": "y", "order": "day"}
        config = {"domain": domain, "method": ["majority", "c45"], "evaluation": {"repeats": repeats}}
        run_scores = Scores(run(config, f"repeats-{repeats}"))
        tree, baseline = (run_scores["data", 0.0, method] for method in ("c45", "majority"))
        found.append((compare(tree, baseline).p, tree.limit))
    assert found[1] == pytest.approx(found[0])
    with pytest.raises(InputError, match="a group or an order"):
        load_plan({"domain": domain, "evaluation": {"folds": 2, "repeats": 5, "test": "5x2cv-f"}})


def test_an_interval_is_never_narrower_than_the_rows_allow(rng):
    perfect = pd.DataFrame({"x": [0] * 10 + [1] * 10, "y": ["no"] * 10 + ["yes"] * 10})
    table = scores(perfect)[0]
    assert (
        table.loc["bagging", ["auc", "auc_ci"]].tolist() == [1, 3 / 10] and table["error_ci"].min() >= 3 / 20
    )
    even = noise(rng).assign(y=["no"] * 200 + ["yes"] * 100)  # every fold gives the baseline the same error
    assert scores(even)[0]["error_ci"]["majority"] == pytest.approx(1.96 * (2 / 9 / 300) ** 0.5, abs=1e-5)


def test_rank_tests_say_when_the_domains_are_too_few(tmp_path):
    for n_domains in (7, 10):
        invent(tmp_path / str(n_domains), study(list("abcdef"), list(map(str, range(n_domains))), [0.0]))
    for table in ("ranks", "pairs"):
        few, enough = (" ".join(c45ens("table", table, "--results", n).stdout.split()) for n in (7, 10))
        assert "7 domains are too few to tell any two of 6 methods apart" in few and "too few" not in enough
    assert " yes " in enough
