import re
from pathlib import Path
from threading import Event
from typing import get_args

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.common.threads import Stopped, stopped_by
from c45ens.ensembles import METHODS, make_learner
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.options import EnsembleOptions
from tests.ensembles.samples import fitted, mixed

MANUAL = Path(__file__).parents[2] / "docs" / "methods.md"


def test_every_mistake_is_named():
    with pytest.raises(InputError) as error:
        make_learner("randomization", {"pol": 5, "combiner": "vote", "keep": 0}, size=0)
    lines = sorted(str(error.value).splitlines())
    assert [line.split(":")[0] for line in lines] == ["combiner", "ensemble_size", "keep", "pol"]
    assert "Did you mean 'pool'?" in lines[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "baging"}, "Did you mean 'bagging'"),
        ({"method": "c45", "size": 5}, "takes none"),
        ({"method": "c45", "options": {"pool": 5}}, "no such option"),
        ({"method": "bagging", "size": 2.5}, "whole number"),
        ({"method": "bagging", "size": 10**9}, "past the limit"),
        ({"method": "bagging", "size": 10**4, "options": {"selection": "kappa"}}, "all pairs"),
        ({"method": "stacking", "options": {"bases": ["c45", "c45"]}}, "each once"),
    ],
)
def test_bad_settings_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        make_learner(**arguments)


def test_a_default_spelt_out_is_the_same_learner():
    assert make_learner("randomization", {"pool": 20}, size=200) == make_learner("randomization")


@pytest.mark.parametrize("weights", [[0, 0, 0], [1, -1, 1], [1, np.nan, 1], [1, np.inf, 1], [1, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        fitted("c45", mixed(3), np.array(weights))


@pytest.mark.parametrize("name", METHODS)
def test_a_fit_can_be_called_off(name):
    event = Event()
    event.set()
    with stopped_by(event), pytest.raises(Stopped):
        fitted(name, mixed(n_classes=2))


def test_each_choice_has_its_code():
    assert set(get_args(EnsembleOptions.model_fields["combiner"].annotation)) == set(COMBINERS)


def defaults(options, skip=()):
    def spelt(value):
        return ",".join(value) if isinstance(value, tuple) else str(value).lower()

    return {name: spelt(field.default) for name, field in options.model_fields.items() if name not in skip}


def test_the_manual_lists_every_method_with_its_size_and_options():
    text = MANUAL.read_text(encoding="utf-8")
    table = text.split("## Methods")[1].split("\n## ")[0]
    listed = {
        name: (size.strip(), dict(re.findall(r"`(\w+): ([^`]+)`", options)))
        for name, size, options in re.findall(r"^\| `([\w-]+)` \|[^|]+\|([^|]*)\|([^|]*)\|$", table, re.M)
    }
    shared = defaults(EnsembleOptions)
    assert not METHODS.keys() - listed.keys(), f"Add a row for each of these to {MANUAL}"
    assert listed == {
        name: (str(method.default_size or ""), defaults(method.options, skip=shared))
        for name, method in METHODS.items()
    }
    assert all(f"`{name}: {default}`" in text for name, default in shared.items())
