"""A damaged classifier is refused with a message, or is still a classifier."""

import copy

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.ensembles import from_state, to_state
from tests.ensembles.samples import fitted, mixed

DATA = mixed(60)
KINDS = {
    "c45": {},
    "bagging": {"size": 2, "combiner": "likelihood"},
    "uncertainty-sampling": {"budget": 20},
    "stacking": {"bases": "c45,naive-bayes", "inner_folds": 2},
    "grading": {"bases": "c45,naive-bayes", "inner_folds": 2},
    "arbiter-tree": {"parts": 2, "rule": 3},
    "combiner-tree": {"parts": 2},
}


def places(value):
    """Every (container, key) in nested JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def is_refused(meta, arrays):
    try:
        loaded = from_state(meta, arrays, DATA.schema)
    except InputError:
        return True
    with np.errstate(all="ignore"):
        predicted = loaded.predict_held_out(DATA.X).prediction
    assert ((predicted >= 0) & (predicted < DATA.n_classes)).all()
    return False


@pytest.mark.parametrize("method", KINDS)
def test_any_damaged_entry(method):
    meta, arrays = to_state(fitted(method, DATA, **KINDS[method]))
    meta, outcomes = copy.deepcopy(meta), []
    for container, key in list(places(meta["classifier"])):
        sound = container[key]
        for wrong in (None, -1, 10**30, "x", [], {}):
            container[key] = wrong
            outcomes.append(is_refused(meta, arrays))
        container[key] = sound
    assert np.mean(outcomes) > 0.9


@pytest.mark.parametrize("method", KINDS)
def test_any_damaged_array(method):
    meta, arrays = to_state(fitted(method, DATA, **KINDS[method]))
    rng = np.random.default_rng(0)
    for name, array in arrays.items():
        if len(array):
            for wrong in (array[:-1], np.tile(array, 2), array.astype(object), array[None]):
                assert is_refused(meta, arrays | {name: wrong})
            for at in rng.integers(len(array), size=20):
                damaged = array.copy()
                damaged[at] = rng.choice([np.nan, np.inf, -1] if array.dtype.kind == "f" else [127, 1, 0])
                is_refused(meta, arrays | {name: damaged})


@pytest.mark.parametrize("votes", [[1, -1], [1, np.nan], [1, np.inf], [1]])
def test_votes_are_checked(votes):
    model = fitted("bagging", DATA, size=2)
    model.votes = np.array(votes, dtype=float)
    assert is_refused(*to_state(model))


def test_a_kind_from_a_later_release_says_so():
    meta, arrays = to_state(fitted("c45", DATA))
    meta["classifier"]["kind"] = "jungle"
    with pytest.raises(InputError, match=r"jungle.*Upgrade"):
        from_state(meta, arrays, DATA.schema)
