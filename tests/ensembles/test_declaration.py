"""Finding a method by name, and what a method declares."""

from dataclasses import replace

import pytest

from c45ens.common.errors import InputError
from c45ens.ensembles import METHODS, find_method, is_built_in, make_learner, method_name
from c45ens.ensembles.declaration import meaning_of


@pytest.mark.parametrize(
    ("spelt", "name"),
    [("C4.5", "c45"), ("Bagging", "bagging"), ("arc_x4", "arc-x4"), ("Loss ratio", "loss-ratio")],
)
def test_a_method_is_found_by_any_usual_spelling(spelt, name):
    assert find_method(spelt) is METHODS[name]
    assert make_learner(spelt) == make_learner(METHODS[name]) == make_learner(name)


@pytest.mark.parametrize("spelt", ["v4.5.MINE", 3, None, ["c45"]])
def test_anything_else_is_refused(spelt):
    with pytest.raises(InputError, match="there is no method"):
        make_learner(spelt)


def test_an_import_path_is_left_as_it_is():
    assert method_name("v4.5.MINE") == "v4.5.MINE"


def test_a_users_method_keeps_the_name_that_it_is_listed_under(monkeypatch):
    monkeypatch.setitem(METHODS, "Mine", replace(METHODS["c45"]))
    assert make_learner("mine").method == "Mine"
    assert is_built_in(METHODS["c45"]) and not is_built_in(METHODS["Mine"])


def test_a_key_of_the_record_is_a_plain_value_unless_it_is_declared():
    assert meaning_of("stop_reason") == ("Stop reason", "value")
    assert meaning_of("asked") == ("Labels asked for", "rows")
