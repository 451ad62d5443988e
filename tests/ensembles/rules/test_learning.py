"""Learning a rule set: what the search finds, and what bounds it."""

from threading import Event

import numpy as np
import pytest

from c45ens import InputError, RuleSetClassifier
from c45ens.common.threads import Stopped, stopped_by
from c45ens.ensembles.rules import learning, soft_targets
from tests.ensembles.rules.planted import planted
from tests.samples import mixed

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning", "error::RuntimeWarning")


def test_planted_rules_are_found_through_noise():
    X, y = planted()
    fitted = RuleSetClassifier().fit(X, y ^ (np.arange(len(y)) % 20 == 0))
    assert {(frozenset(rule.conditions), rule.label) for rule in fitted.rules_} == {
        (frozenset(["a > 2 and a <= 6", "e in {p,s}"]), True),
        (frozenset(["b > 7", "c <= 4"]), True),
    }
    assert fitted.default_rule_.label is False
    assert (fitted.feature_importances_ > 0).tolist() == [True, True, True, False, True]


def test_settings_that_shorten_the_list():
    X, y = mixed(600, noise=0.2)

    def rules(**settings):
        return RuleSetClassifier(**settings).fit(X, y).rules_

    assert len(rules(confidence=1e-6)) < len(rules()) < len(rules(prune=False))
    assert [len(rules(max_rules=most)) for most in (1, 2)] == [1, 2]
    assert min(rule.cases for rule in rules(min_cases=30, prune=False)) >= 30
    with pytest.raises(InputError, match="max_rules"):
        rules(max_rules=0)


def test_a_sample_keeps_a_rare_class_and_all_rows_are_counted(monkeypatch):
    monkeypatch.setattr(learning, "MAX_ROWS", 1000)
    monkeypatch.setattr(soft_targets, "SYNTHETIC_UP_TO_ROWS", ())
    X, y = planted(20_000)
    y = np.where(X.d + X.c + X.b == 0, "rare", y.astype(str))
    fitted = RuleSetClassifier(class_weight="balanced").fit(X, y)
    assert (fitted.predict(X)[y == "rare"] == "rare").all() and fitted.score(X, y) > 0.99
    assert [rule.cases for rule in [*fitted.rules_, fitted.default_rule_]] == np.bincount(
        fitted.apply(X)
    ).tolist()


def test_more_classes_than_a_list_can_name(monkeypatch):
    monkeypatch.setattr(learning, "MAX_RULES", 2)
    x = np.repeat(np.arange(5), [10, 40, 10, 30, 50])
    assert set(RuleSetClassifier().fit(x[:, None], x).predict(x[:, None])) == {1, 3, 4}


def test_threads_change_nothing_and_a_fit_can_be_stopped(monkeypatch):
    monkeypatch.setattr(learning, "MIN_VALUES_FOR_THREADS", 0)
    X, y = mixed(400, noise=0.2)
    assert RuleSetClassifier(n_jobs=3).fit(X, y).rules_ == RuleSetClassifier().fit(X, y).rules_
    stop, binned = Event(), learning.BinnedData
    monkeypatch.setattr(learning, "BinnedData", lambda *given: (binned(*given), stop.set())[0])
    with stopped_by(stop), pytest.raises(Stopped):
        RuleSetClassifier().fit(X, y)
