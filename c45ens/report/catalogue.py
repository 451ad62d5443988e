"""Finds the declared tables and figures, and writes a run's tables in its folder."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from operator import attrgetter
from types import ModuleType
from typing import Any, TypeVar

from c45ens.analysis.scores import Scores
from c45ens.common.discovery import declared_in, modules_of
from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.experiment.folder.results import Results
from c45ens.report.paper import published_table
from c45ens.report.paper import tables as paper_tables
from c45ens.report.paper.publications import DIETTERICH, find_publication
from c45ens.report.rendering import SUFFIXES, render
from c45ens.report.table import Table
from c45ens.report.view import FigureView, NotApplicable, TableView, View

FOLDER = "tables"
AnyView = TypeVar("AnyView", bound=View[Any])


@cache
def all_tables() -> dict[str, TableView]:
    """By name, in their declared order."""
    return _in_order([*modules_of("c45ens.report.tables"), paper_tables, published_table], TableView)


@cache
def all_figures() -> dict[str, FigureView]:
    """By name, in their declared order. This loads matplotlib."""
    from c45ens.report.paper import published_figure

    return _in_order([*modules_of("c45ens.report.figures"), published_figure], FigureView)


def _in_order(modules: Iterable[ModuleType], kind: type[AnyView]) -> dict[str, AnyView]:
    return {view.name: view for view in sorted(declared_in(modules, kind), key=attrgetter("order"))}


def run_tables() -> list[TableView]:
    """The tables that every run writes."""
    return [view for view in all_tables().values() if view.written_by_run]


def main_table(scores: Scores) -> Table:
    """Table 1, which is laid out as Dietterich's. A repeat of another paper is set beside that paper."""
    if find_publication(scores) is not DIETTERICH:
        with suppress(NotApplicable):  # a user's own config may have the paper's name
            return all_tables()["published"](scores)
    return all_tables()["1"](scores)


def write_tables(results: Results, views: Iterable[TableView] | None = None) -> dict[str, Table]:
    """Write each of `views` that applies to the run, in every format, and return the tables by name.

    The default is `run_tables()`.
    """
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
                path.unlink(missing_ok=True)  # an earlier run in this folder may have left it
            continue
        for form, path in paths.items():
            write_atomically(path, render(written[view.name], form))
    return written
