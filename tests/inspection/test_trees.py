"""A tree as text, rules, DOT and JSON."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c45ens import C45Classifier, read_data
from c45ens.common.wording import printable
from c45ens.datasets.schema import Attribute
from c45ens.inspection.trees.export import to_records
from c45ens.inspection.trees.indented import to_text
from c45ens.inspection.trees.outline import spell_threshold
from tests.samples import mixed

REFERENCE = os.environ.get("C45ENS_REFERENCE")
PRINTED = sorted(Path(REFERENCE).glob("*/*.txt")) if REFERENCE else []


def text_of(estimator):
    return to_text(estimator.tree_, estimator.model_.schema)


def two_level_tree():
    X = pd.DataFrame({"sky": ["sun"] * 8 + ["rain"] * 12, "wind": [1, 1, 1, 1, 2.5, 2.5, 9, 9] + [1, 9] * 6})
    return C45Classifier(prune=False).fit(X, ["go"] * 6 + ["stay"] * 2 + ["no"] * 11 + ["go"])


@pytest.mark.parametrize("printed", PRINTED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_text_is_what_the_original_prints(printed):
    X, y = read_data(printed.with_name(f"{printed.parent.name}.data"))
    settings = {"variant": printed.stem.split("-")[0], "subsets": "subsets" in printed.stem, "min_gap": 1e-5}
    trees = printed.read_text().partition("Tree saved")[0]
    for prune, expected in enumerate(re.split(r"(?:Simplified )?Decision Tree:", trees)[1:]):
        ours = text_of(C45Classifier(prune=bool(prune), **settings).fit(X, y))
        assert ours.replace("/0.0)", ")").strip() == expected.replace("/0.0)", ")").strip()


def test_text_puts_leaves_first():
    assert text_of(two_level_tree()) == (
        "sky = rain: no (12.0/1.0)\nsky = sun:\n|   wind <= 2.5 : go (6.0)\n|   wind > 2.5 : stay (2.0)\n"
    )


def test_rules():
    assert two_level_tree().export_rules().splitlines() == [
        "if sky = rain then no (12.0/1.0)",
        "if sky = sun and wind <= 2.5 then go (6.0)",
        "if sky = sun and wind > 2.5 then stay (2.0)",
    ]


def test_a_bare_leaf_prints_in_every_form():
    leaf = C45Classifier().fit([[0], [1], [2]], ["a", "a", "b"])
    assert re.fullmatch(r"a \(3\.0/\d\.\d\)\n", text_of(leaf))
    assert leaf.export_rules() == f"if true then {text_of(leaf)}"
    assert "->" not in leaf.export_dot()


def test_each_row_meets_one_rule_and_it_gives_the_prediction():
    X, y = mixed(400, noise=0.15)
    X = X.assign(colour=np.random.default_rng(0).choice(list("abcdef"), 400), size=X["size"].fillna(0))
    tree = C45Classifier(subsets=True, prune=False).fit(X, y)
    met, answers = np.zeros(len(X)), np.empty(len(X), dtype=object)
    for premise, label in re.findall(r"if (.*) then (\w+)", tree.export_rules()):
        holds = np.ones(len(X), dtype=bool)
        for name, sign, value in (test.split(" ", 2) for test in premise.split(" and ")):
            if sign in ("=", "in"):
                holds &= X[name].isin(value.strip("{}").split(",")).to_numpy()
            else:
                bound = pd.Timestamp(value) if name == "since" else float(value)
                holds &= ((X[name] <= bound) == (sign == "<=")).to_numpy()
        met, answers[holds] = met + holds, label
    assert tree.tree_.depths.max() > 5
    assert (met == 1).all()
    assert answers.tolist() == tree.predict(X).tolist()


def test_the_printed_threshold_takes_the_first_branch():
    tree = C45Classifier().fit([[0.1234561], [0.1234569]] * 10, ["a", "b"] * 10)
    for printed in (text_of(tree), tree.export_rules(), tree.export_dot()):
        assert tree.predict([[float(re.search(r"<= ([\d.]+)", printed)[1])]]).tolist() == ["a"]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_number_reads_back(value):
    assert float(spell_threshold(value, Attribute("x"))) == value


@pytest.mark.parametrize("text", ["2021-03-04", "1969-12-31 23:59:59", "2021-03-04 05:06:07.250000"])
def test_a_date_prints_as_a_date(text):
    assert spell_threshold(pd.Timestamp(text).timestamp(), Attribute("x", "date")) == text


def test_control_characters_cannot_break_a_line():
    assert printable("é\n\x1b[2J") == r"é\n\x1b[2J"


def test_dot_escapes_what_graphviz_would_expand():
    dot = C45Classifier().fit(pd.DataFrame({'a"\\N': ["&lt;", "<b>"] * 5}), ["x", "y"] * 5).export_dot()
    assert r'0 [label="a\"\\N"];' in dot
    assert '0 -> 1 [label="= &amp;lt;"];' in dot
    assert '0 -> 2 [label="= <b>"];' in dot


def test_records_hold_the_whole_tree():
    tree = two_level_tree()
    root, rain, sun, *_ = json.loads(json.dumps(to_records(tree.tree_, tree.model_.schema)))
    assert (root["attribute"], root["values"], root["children"]) == ("sky", [["rain"], ["sun"]], [1, 2])
    assert rain == {"id": 1, "class": "no", "cases": 12, "errors": 1, "distribution": [1, 11, 0]}
    assert (sun["threshold"], sun["children"]) == (2.5, [3, 4])


@pytest.mark.parametrize(
    ("settings", "leaf", "meaning"),
    [
        ({}, "a (6.0/1.2)", "a pessimistic estimate of errors, not a count"),
        ({"prune": False}, "a (6.0)", "errors among them"),
        ({"costs": {"a": {"b": 2}}}, "a (6.0)", "errors among them"),
    ],
)
def test_the_legend_says_whether_errors_are_counted(settings, leaf, meaning):
    text = C45Classifier(**settings).fit([[0], [1]] * 6, ["a", "b"] * 6).export_text()
    assert f"Each leaf: class (training cases/{meaning})\n" in text and leaf in text
