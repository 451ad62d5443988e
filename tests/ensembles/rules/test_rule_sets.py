"""Rule sets: what is printed is what predicts, and its figures are true counts."""

import ast
import json
import re
from threading import Event

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c45ens import C45Classifier, InputError, RuleSetClassifier, load_model, save_model
from c45ens.common.threads import Stopped, stopped_by
from c45ens.ensembles import from_state, to_state
from c45ens.ensembles.rules import learning, soft_targets
from c45ens.ensembles.rules.rounding import roundest
from tests.samples import c45ens, mixed

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning", "error::RuntimeWarning")

LEVELS = ["x,y", "O'Neil", "<=50K", "é and e", '"{', "a\nb", "a\\nb", "unknown", "plain words", "} then z"]
CLASSES = np.array(["if", "a (b)", "else\x1b"])
TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[(){},]|[^\s(){},]+""")
LINE = re.compile(
    r" *(?:\d+\. )?(?:else )?(.*) \(([\d,.]+) cases?, coverage (.*)%, accuracy (.*)%, lift (.*)\)"
)


def awkward(n, seed):
    """The class depends on levels, a range, a date, and on which values are unknown."""
    rng = np.random.default_rng(seed)
    level, number, gap = rng.integers(len(LEVELS), size=n), rng.normal(size=n) / 3e7, rng.random(n)
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(10**16, size=n))
    number[rng.random(n) < 0.15], gap[rng.random(n) < 0.1] = np.nan, np.nan
    y = np.where(abs(number) > 2e-8, level % 3, np.where(day > "2020-03-01", 0, 1 + level % 2))
    X = pd.DataFrame({"a = b or c": np.array(LEVELS)[level], "x > 3": number, "on day": day, "is": gap})
    X.loc[rng.random(n) < 0.05, "a = b or c"] = None
    return X, CLASSES[np.where(np.isnan(gap), 2, y)]


class Reader:
    """Applies one printed rule to a DataFrame, knowing nothing but the manual."""

    def __init__(self, text, X):
        self.tokens, self.X = TOKEN.findall(text), X

    def skip(self, *words):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in words else None

    def text(self):
        if self.tokens[0][0] in "'\"":
            return ast.literal_eval(self.tokens.pop(0))
        words = []
        while self.tokens and self.tokens[0] not in (*"=>,})", "<=", "in", "is", "and", "or", "then"):
            words.append(self.tokens.pop(0))
        return " ".join(words)

    def conjunction(self):
        holds = self.condition()
        return holds & self.conjunction() if self.skip("and") else holds

    def condition(self):
        if self.skip("("):
            holds = self.conjunction()
            assert self.skip("or") and self.skip("unknown") and self.skip(")")
            return holds | self.column.isna()
        self.column = column = self.X[self.text()]
        if self.skip("is"):
            return column.isna() == (self.skip("known", "unknown") == "unknown")
        if self.skip("="):
            return column == self.text()
        if self.skip("in"):
            levels = []
            while self.skip("{", ",", "}") != "}":
                levels.append(self.text())
            return column.isin(levels)
        sign, bound = self.skip("<=", ">"), (float if column.dtype == float else pd.Timestamp)(self.text())
        return column > bound if sign == ">" else column <= bound

    def rule(self):
        if not self.skip("if"):
            return np.ones(len(self.X), dtype=bool), self.text()
        holds = self.conjunction().to_numpy()
        assert self.skip("then")
        return holds, self.text()


def read(printed, X):
    """Per row, the line that decides and its class; and each line's class and figures."""
    lines = [LINE.fullmatch(line).groups() for line in printed.partition("\n\n")[0].split("\n")]
    met, labels = zip(*(Reader(line[0], X).rule() for line in lines), strict=True)
    first = np.argmax(met, axis=0)
    figures = [[float(figure.replace(",", "")) for figure in line[1:]] for line in lines]
    return first, np.array(labels)[first], list(zip(labels, figures, strict=True))


@pytest.mark.parametrize(
    "settings",
    [{}, {"prune": False}, {"max_rules": 3}, {"class_weight": {"if": 5}}, {"costs": {"if": {"a (b)": 400}}}],
    ids=str,
)
def test_the_printed_rules_give_the_predictions_and_true_counts(settings):
    (X, y), (fresh, _) = awkward(900, 0), awkward(2000, 1)
    y[::17], weights = CLASSES[0], 1 + np.arange(900) % 3
    fitted = RuleSetClassifier(**settings).fit(X, y, weights)
    printed = fitted.export_rules()
    assert settings or all(form in printed for form in (" in {", "or unknown)", "is unknown", "on day "))
    for at, bound in enumerate(re.findall(r"'x > 3' (?:<=|>) (\S+)", printed)):  # rows on and beside each cut
        fresh.loc[at::40, "x > 3"] = float(bound)
        fresh.loc[at + 20 :: 40, "x > 3"] = np.nextafter(float(bound), 1)
    fresh.loc[::23, "on day"] = None
    first, labels, _ = read(printed, fresh)
    unseen = fresh.fillna({"a = b or c": "never seen"})
    for rows in (fresh, unseen):
        assert fitted.predict(rows).tolist() == labels.tolist()
        assert fitted.apply(rows).tolist() == first.tolist()

    first, _, lines = read(printed, X)
    assert len(lines) == len(fitted.rules_) + 1
    for at, (label, figures) in enumerate(lines):
        cases = weights[first == at].sum()
        accuracy = weights[(first == at) & (y == label)].sum() / cases
        lift = accuracy / np.average(y == label, weights=weights)
        assert figures[:3] == pytest.approx([cases, 100 * cases / weights.sum(), 100 * accuracy], abs=0.051)
        assert figures[3] == pytest.approx(lift, abs=0.0051)


def planted(n=1500):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(10, size=(n, 4)), columns=list("abcd")).assign(
        e=rng.choice(list("pqrst"), n)
    )
    return X, (X.a.between(3, 6) & X.e.isin(["p", "s"])) | ((X.b > 7) & (X.c <= 4))


def test_planted_rules_are_found_through_noise():
    X, y = planted()
    fitted = RuleSetClassifier().fit(X, y ^ (np.arange(len(y)) % 20 == 0))
    assert {(frozenset(rule.conditions), rule.label) for rule in fitted.rules_} == {
        (frozenset(["a > 2 and a <= 6", "e in {p,s}"]), True),
        (frozenset(["b > 7", "c <= 4"]), True),
    }
    assert fitted.default_rule_.label is False
    assert (fitted.feature_importances_ > 0).tolist() == [True, True, True, False, True]


def test_one_rule_worked_on_paper():
    fitted = RuleSetClassifier().fit(
        pd.DataFrame({"x": [1.234] * 30 + [1.871] * 10}), ["a"] * 30 + ["b"] * 10
    )
    assert fitted.export_rules().splitlines()[:2] == [
        "1. if x > 1.6 then b (10 cases, coverage 25.0%, accuracy 100.0%, lift 4.00)",
        "   else a (30 cases, coverage 75.0%, accuracy 100.0%, lift 1.33)",
    ]
    proba = fitted.predict_proba(pd.DataFrame({"x": [2, np.nan]}))
    np.testing.assert_allclose(proba, [[0.75 / 11, 10.25 / 11], [30.75 / 31, 0.25 / 31]])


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


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_rounded_threshold_parts_the_same_values(ends):
    assert ends[0] <= roundest(*ends) < ends[1]


@pytest.mark.parametrize(
    "condition",
    [
        [4, 0.5, None, None, False],
        [-1, 0.5, None, None, False],
        [0, float("nan"), None, None, False],
        [0, None, None, [0], False],
        [0, None, None, None, True],
        [1, 0.5, None, None, False],
        [1, None, None, [3], False],
        [1, None, None, [], False],
    ],
    ids=str,
)
def test_an_unsound_condition_is_refused(condition):
    model = RuleSetClassifier().fit(*mixed()).model_
    meta, arrays = to_state(model.classifier)
    meta["classifier"]["premises"][0] = [condition]
    with pytest.raises(InputError, match="cannot be right"):
        from_state(meta, arrays, model.schema)


def test_the_commands_agree_with_python(tmp_path):
    X, y = planted()
    X.assign(y=y).to_csv(data := tmp_path / "data.csv", index=False)
    c45ens("fit", data, "--method", "rules", "--max-rules", 1, "-o", model := tmp_path / "m")
    fitted = RuleSetClassifier(1).fit(X, y)
    assert load_model(model).get_params() == fitted.get_params()
    assert c45ens("show", model, "--format", "rules").stdout == fitted.export_rules()
    assert fitted.export_rules() in c45ens("show", model).stdout
    (rule,) = json.loads(c45ens("show", model, "--format", "json").stdout)["rules"]
    assert sorted(rule["conditions"], key=lambda condition: condition["attribute"]) == [
        {"text": "a > 2 and a <= 6", "attribute": "a", "above": 2, "at_most": 6, "unknown": False},
        {"text": "e in {p,s}", "attribute": "e", "values": ["p", "s"], "unknown": False},
    ]
    for words in (["--format", "dot"], ["--member", 0]):
        assert "is a rule set" in c45ens("show", model, *words, status=1).stderr


def test_a_trees_rules_leave_out_its_empty_leaves(tmp_path):
    X = pd.DataFrame({"c": pd.Categorical(["p"] * 6 + ["q"] * 4, list("pqrs"))})
    save_model(tree := C45Classifier(prune=False).fit(X, ["a"] * 6 + ["b"] * 4), tmp_path / "m")
    shown = c45ens("show", tmp_path / "m", "--format", "rules")
    assert shown.stdout.startswith("if c = p then a (6.0)\nif c = q then b (4.0)\n\nLeft out: 2 rules")
    assert "--method rules" in shown.stderr
    assert tree.predict(pd.DataFrame({"c": ["r", "s"]})).tolist() == ["a", "a"]


@pytest.mark.parametrize("kind", [C45Classifier, RuleSetClassifier])
def test_thresholds_of_float32_columns_print_as_they_predict(kind):
    X = pd.DataFrame({"dose": np.float32([0.1, 0.2, 0.3] * 20)})
    model = kind().fit(X, ["low", "high", "high"] * 20)
    assert set(re.findall(r"dose \S+ (\S+)", model.export_rules())) == {"0.1"}
    assert model.predict(pd.DataFrame({"dose": [0.1, 0.11]})).tolist() == ["low", "high"]
