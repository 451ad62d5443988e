"""A kind of classifier that registers nothing in `inspection/` is still shown and explained."""

import json
from pathlib import Path

import numpy as np
import pytest

from c45ens.ensembles import METHODS, Classifier, Method
from c45ens.ensembles.assembly import standalone
from tests.samples import c45ens


@pytest.fixture
def threshold(tmp_path, monkeypatch):
    """A toy kind of classifier with no tree, which the model file `m` holds."""
    monkeypatch.setattr(Classifier, "KINDS", dict(Classifier.KINDS))

    class Threshold(Classifier, kind="threshold"):
        """Gives the second class where the first attribute is above its mean."""

        def __init__(self, mean):
            self.mean = mean

        def predict_proba(self, X, rows=None):
            values = X[:, 0] if rows is None else X[rows, 0]
            second = np.where(np.isnan(values), 0.5, values > self.mean)
            return np.column_stack([1 - second, second])

        def state(self):
            return {"mean": self.mean}

        @classmethod
        def restore(cls, state, schema):
            return cls(state["mean"])

    fitter = standalone(lambda task, options: Threshold(float(task.data.X[task.rows, 0].mean())))
    monkeypatch.setitem(METHODS, "threshold", Method("threshold", "Threshold", "A toy.", fitter))
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("dose,age,y\n" + "1,30,no\n2,40,no\n4,30,yes\n5,40,yes\n" * 3)
    c45ens("fit", "data.csv", "--method", "threshold", "-o", "m")
    return Threshold


def test_by_default_it_is_shown_as_its_summary(threshold):
    summary = "Method:     Threshold\nTarget:     y (no, yes)\nTrained on: 12 rows, 2 columns\n"
    assert c45ens("show", "m").stdout == summary
    assert c45ens("fit", "data.csv", "--method", "threshold").stdout.startswith(f"{summary}\nTraining error")
    data = json.loads(c45ens("show", "m", "--format", "json").stdout)
    assert (data["method"], data["tree_sizes"]) == ("threshold", [])


def test_it_gives_its_own_importances_and_text(threshold):
    threshold.importances = lambda self, n_attributes: np.array([3.0, 0.0])
    assert c45ens("show", "m").stdout.endswith(f"\n\nAttribute importances:\n 100.0%  {'#' * 30}  dose\n")
    threshold.describe = lambda self, schema: f"{schema.classes[1]} if {schema.names[0]} > {self.mean:g}\n"
    assert c45ens("show", "m").stdout.endswith("2 columns\n\nyes if dose > 3\n")


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        ("--format rules", "has no tree. Print it as text."),
        ("--format dot", "has no tree. Print it as text."),
        ("-o t.svg", "has no tree. Print it as text."),
        ("--member 0", "has no member trees. Leave out --member."),
    ],
)
def test_what_needs_a_tree_is_refused_by_its_noun(threshold, flags, refusal):
    threshold.noun = "threshold"
    error = c45ens("show", "m", *flags.split(), status=1).stderr
    assert error == f"Error: This model is a threshold, and {refusal}\n"


def test_it_predicts_and_is_explained_as_a_black_box(threshold):
    assert c45ens("predict", "m", "data.csv").stdout.split()[1:5] == ["no", "no", "yes", "yes"]
    assert [line.split() for line in c45ens("explain", "m", "data.csv", "--row", 3).stdout.splitlines()] == [
        ["Row", "3:", "yes,", "with", "probability", "1.000"],
        [],
        ["yes", "no"],
        ["Base", "0.500", "0.500"],
        ["dose", "=", "4", "+0.500", "-0.500"],
        ["Probability", "1.000", "0.000"],
        [],
    ]
