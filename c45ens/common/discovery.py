"""Finding what the modules of a package declare, so that a new method, table or figure needs no list."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


Declared = TypeVar("Declared", bound=Named)


def modules_of(package: str) -> list[ModuleType]:
    """Import every module of a package."""
    found = iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{module.name}") for module in found]


def declared_in(modules: Iterable[ModuleType], kind: type[Declared]) -> list[Declared]:
    """The instances of `kind` at the top level of the modules, each once. No two may share a name."""
    by_name: dict[str, Declared] = {}
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, kind) and by_name.setdefault(value.name, value) is not value:
                raise ValueError(f"{module.__name__} declares a second {kind.__name__} named {value.name!r}")
    return list(by_name.values())
