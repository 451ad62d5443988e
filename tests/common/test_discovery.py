"""Declarations are found in their modules, with no list to keep."""

from types import ModuleType

import pytest

from c45ens.common.discovery import declared_in
from c45ens.ensembles import METHODS, Method


def module(name, **values):
    made = ModuleType(name)
    vars(made).update(values)
    return made


def test_a_declaration_that_two_modules_hold_is_found_once():
    modules = [module("one", A=METHODS["c45"], other=3), module("two", A=METHODS["c45"], B=METHODS["rules"])]
    assert [method.name for method in declared_in(modules, Method)] == ["c45", "rules"]


def test_two_declarations_of_one_name_are_refused():
    twin = Method("c45", "Twin", "Another of that name.", METHODS["c45"].fitter)
    with pytest.raises(ValueError, match="two declares a second Method named 'c45'"):
        declared_in([module("one", A=METHODS["c45"]), module("two", B=twin)], Method)
