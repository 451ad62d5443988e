"""A fitted rule set: its probabilities, its stored form and its commands."""

import json

import numpy as np
import pandas as pd
import pytest

from c45ens import InputError, RuleSetClassifier, load_model
from c45ens.ensembles import from_state, to_state
from tests.ensembles.rules.planted import planted
from tests.samples import c45ens, mixed

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning", "error::RuntimeWarning")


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
