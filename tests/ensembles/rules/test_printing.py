"""What is printed is what predicts, and its figures are true counts."""

import ast
import re

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier, RuleSetClassifier, save_model
from tests.samples import c45ens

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
