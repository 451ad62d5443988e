"""Finds the declared tables and figures, and writes a run's tables in its folder."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from operator import attrgetter
from pkgutil import iter_modules
from types import ModuleType
from typing import Any, TypeVar

from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.experiment.folder.results import Results
from c45ens.report import figures, tables
from c45ens.report.paper import tables as paper_tables
from c45ens.report.rendering import SUFFIXES, render
from c45ens.report.table import Table
from c45ens.report.view import FigureView, TableView, View

FOLDER = "tables"
AnyView = TypeVar("AnyView", bound=View[Any])


@cache
def all_tables() -> dict[str, TableView]:
    """By name, in their declared order."""
    return _declared(TableView, [*_modules_of(tables), paper_tables])


@cache
def all_figures() -> dict[str, FigureView]:
    """By name, in their declared order. This loads matplotlib."""
    return _declared(FigureView, _modules_of(figures))


def _modules_of(package: ModuleType) -> list[ModuleType]:
    return [import_module(f"{package.__name__}.{found.name}") for found in iter_modules(package.__path__)]


def _declared(kind: type[AnyView], modules: Iterable[ModuleType]) -> dict[str, AnyView]:
    views = [value for module in modules for value in vars(module).values() if isinstance(value, kind)]
    by_name: dict[str, AnyView] = {}
    for view in sorted(views, key=attrgetter("order")):
        if by_name.setdefault(view.name, view) is not view:
            raise ValueError(f"two views are named {view.name!r}")
    return by_name


def run_tables() -> list[TableView]:
    """The tables that every run writes."""
    return [view for view in all_tables().values() if view.written_by_run]


def write_tables(results: Results, views: Iterable[TableView] | None = None) -> dict[str, Table]:
    """Write in every format the tables, by default `run_tables()`, that apply. Returns them by name."""
    scores = Scores(results)
    folder = results.folder / FOLDER
    folder.mkdir(exist_ok=True)
    written = {}
    for view in run_tables() if views is None else views:
        paths = {form: folder / f"{view.stem}{suffix}" for form, suffix in SUFFIXES.items()}
        try:
            written[view.name] = view(scores)
        except InputError:
            for path in paths.values():
                path.unlink(missing_ok=True)  # it could only be another run's
            continue
        for form, path in paths.items():
            write_atomically(path, render(written[view.name], form))
    return written
