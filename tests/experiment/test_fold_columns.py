"""Folds that follow groups or an order, and the notices about folds."""

import re
import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedGroupKFold

from c45ens import read_data, run_experiment
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset, FoldColumn
from c45ens.datasets.schema import Schema
from c45ens.experiment.competitors import learner_fitting
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.splits import make_folds
from tests.experiment.support import command, run, write


@pytest.fixture
def visits():
    rng = np.random.default_rng(0)
    patient, x = rng.integers(20, size=120), rng.normal(size=120).round(4)
    day = pd.Timestamp("2023-12-20") + pd.to_timedelta(rng.integers(30, size=120), "D")
    frame = pd.DataFrame({"x": x, "ill": np.where(x + rng.normal(size=120) > 0, "yes", "no")})
    frame = frame.assign(patient=[f"p{n}" for n in patient], day=day)
    frame.to_csv("visits.csv", index=False, date_format="%d/%m/%Y")
    return frame


def config(folds=4, pruning="pruned", **domain):
    domain = domain if "data" in domain else {"path": "visits.csv", **domain}
    return {
        "domain": {"target": "ill", "label": "d", **domain},
        "method": "c45",
        "pruning": pruning,
        "evaluation": {"folds": folds},
    }


def folds_by(role, codes, y, n_folds, seed=0):
    data = Dataset(
        Schema((), (0, 1), "y"), np.empty((len(y), 0)), y, fold_column=FoldColumn(role, "c", codes)
    )
    return make_folds(data, np.ones(len(y)), n_folds, seed).fold


def notices(*arguments, **options):
    return "\n".join(map(str, load_plan(config(*arguments, **options)).notices))


@pytest.mark.parametrize("n_groups", [12, 300, 3000])
def test_groups_stay_whole_and_are_stratified_about_as_well_as_by_scikit_learn(n_groups):
    rng = np.random.default_rng(n_groups)
    groups = rng.integers(n_groups, size=6000)
    y = (rng.random(6000) < rng.beta(1, 6, n_groups)[groups]).astype(int)
    folds = folds_by("group", groups, y, 5, seed=1)
    assert (pd.Series(folds).groupby(groups).nunique() == 1).all()

    def unevenness(parts):
        return np.std([np.bincount(y[rows]) / np.bincount(y) for rows in parts], axis=0).mean()

    theirs = unevenness(test for _, test in StratifiedGroupKFold(5).split(y, y, groups))
    assert unevenness(folds == fold for fold in range(5)) < 1.25 * theirs + 0.002


def test_no_fold_is_left_without_a_group():
    groups = np.repeat(np.arange(4), [50, 1, 1, 1])
    assert set(folds_by("group", groups, groups % 2, 4)) == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("order", "folds"),
    [
        ([5, 4, 3, 2, 1, 0], [1, 1, 0, 0, -1, -1]),
        ([0, 0, 0, 0, 1, 2], [-1, -1, -1, -1, 0, 1]),
        ([0, 1, 2, 2, 2, 2], [-1, 0, 1, 1, 1, 1]),
        ([0, 1, 1, 1, 2, 2, 3, 3, 4], [-1, -1, -1, -1, 0, 0, 1, 1, 1]),
    ],
)
def test_blocks_are_even_but_never_part_equal_values(order, folds):
    found = folds_by("order", np.array(order), np.zeros(len(order), int), 2)
    assert (pd.Series(found).groupby(order).nunique() == 1).all() and set(found) == {-1, 0, 1}
    assert found.tolist() == folds


@pytest.mark.parametrize("option", [{"group": "patient"}, {"order": "day"}])
def test_no_fit_sees_a_tested_group_or_a_later_row_not_even_in_inner_cv(visits, option):
    trained, tested = [], []
    fit_both = learner_fitting.fit_both

    class Spy:
        def __init__(self, classifier):
            self.classifier = classifier

        def __getattr__(self, name):
            def noting(X, rows):
                tested.append((trained[-1], rows))
                return getattr(self.classifier, name)(X, rows)

            return noting if name in ("predict", "predict_held_out") else getattr(self.classifier, name)

    def spy(learner, data, weights, **how):
        trained.append(np.flatnonzero(weights))
        return tuple(map(Spy, fit_both(learner, data, weights, **how)))

    with patch.object(learner_fitting, "fit_both", spy):
        assert not run(config(pruning="inner-cv", **option)).missing
    assert len(trained) == 4 * (1 + 3) and len(tested) == 2 * len(trained)
    for train, test in tested:
        if "group" in option:
            assert set(visits.patient[train]).isdisjoint(visits.patient[test])
        else:
            assert visits.day[train].max() < visits.day[test].min()


@pytest.mark.parametrize("option", [{"group": "patient"}, {"order": "day"}])
def test_a_file_and_a_frame_give_the_same_folds_and_the_column_is_in_the_key(visits, option):
    [column] = option.values()
    other = {"ignore": ["day" if column == "patient" else "patient"]}
    first = run(config(**option, **other))
    assert run(config(data=visits, **option, **other)).computed == 0
    assert run(config(ignore=["day", "patient"])).computed == 4
    assert (first.domains["d"].group or first.domains["d"].order) == column


def test_the_column_is_no_attribute_nor_the_default_target_nor_needed_to_predict(visits):
    visits.drop(columns="day").to_csv("visits.csv", index=False)
    with warnings.catch_warnings(action="ignore"):
        X, y = read_data("visits.csv", group="patient")
    assert (list(X), y.name, X.attrs["group"]) == (["x"], "ill", pd.factorize(visits.patient)[0].tolist())
    assert command("fit", "visits.csv", "--group", "patient", "-o", "m").exit_code == 0
    visits[["x"]].to_csv("bare.csv", index=False)
    with_it, without = command("predict", "m", "visits.csv"), command("predict", "m", "bare.csv")
    assert with_it.stdout == without.stdout and len(without.stdout.splitlines()) == 121


def test_ids_are_groups_as_they_are_spelt():
    write("ids.csv", "id,x,y\n01,1,a\n1,2,b\n9007199254740993,3,a\n9007199254740992,4,b\n01,5,a\n")
    assert read_data("ids.csv", "y", group="id")[0].attrs["group"] == [0, 1, 2, 3, 0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"group": "patiant"}, "there is no column 'patiant'. Did you mean 'patient'?"),
        ({"group": "patient", "order": "day"}, "both groups and an order"),
        ({"group": "ill"}, "the target cannot also give the group"),
        ({"order": "patient"}, "'patient' holds neither numbers nor dates"),
        ({"order": "day", "test": "visits.csv"}, "with a test set there are no folds"),
        (
            {"group": "patient", "folds": 21},
            "20 groups in 'patient', too few for 21 folds. Write `evaluation: {folds: 20}`",
        ),
        (
            {"order": "x", "folds": 120},
            "120 distinct values in 'x', too few for 120 folds. Write `evaluation: {folds: 119}`",
        ),
    ],
)
def test_a_column_that_cannot_give_the_folds_is_refused(visits, options, words):
    with pytest.raises(InputError, match=re.escape(words)):
        load_plan(config(**options))


@pytest.mark.parametrize(("role", "column"), [("group", "patient"), ("order", "day")])
def test_a_row_with_no_group_or_date_is_named(visits, role, column):
    visits.assign(**{column: visits[column].where(visits.index != 6)}).to_csv("visits.csv", index=False)
    with pytest.raises(InputError, match=f"line 8: the {role} in column '{column}' is unknown"):
        load_plan(config(**{role: column}))


def test_copies_stay_in_one_fold_and_every_interface_says_so(visits):
    def n_parted(**options):
        folds = run(config(**options)).predictions("d", 0, "c45", "pruned", probabilities=True)
        fold_of = {row: fold.fold for fold in folds for row in fold.rows}
        return sum(fold_of[row] != fold_of[120 + row] for row in range(30))

    visits = visits.drop(columns="patient")
    visits.to_csv("visits.csv", index=False)
    assert "copy" not in notices()
    pd.concat([visits, visits[:30]]).to_csv("visits.csv", index=False)
    assert n_parted() == 0 < n_parted(units="rows")
    words = "60 rows have a copy, and are held out together with it"
    assert words in notices() and "copy" not in notices(units="rows") + notices(order="day")
    with pytest.warns(UserWarning, match=words):
        run_experiment(config(), out="api")
    assert words in command("run", "api/resolved-config.yaml", "--dry-run").stderr


def test_copies_that_the_groups_part_are_counted(visits):
    pd.concat([visits, visits[:30].assign(patient="other")]).to_csv("visits.csv", index=False)
    assert re.search(r"\d\d test rows have an identical row in training", notices(group="patient"))


def test_classes_too_small_for_the_folds_are_named_but_not_in_a_bundled_domain(visits):
    visits.assign(ill=["rare"] * 3 + visits.ill[3:].tolist()).to_csv("visits.csv", index=False)
    assert "1 class has too few rows to be in all 4 folds: 'rare'" in notices()
    assert "too few" not in notices(folds=3)
    assert not load_plan({"domain": "audiology"}).notices
