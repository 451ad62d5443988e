"""What the commands that show results share: finding them, passing options on, and printing a table."""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from c45ens.analysis.metrics import METRICS
from c45ens.analysis.significance import TESTS
from c45ens.cli.messages import as_flag, emit, say
from c45ens.common.errors import InputError, Option
from c45ens.common.wording import aligned, listed
from c45ens.experiment.folder.results import Results, find_results
from c45ens.experiment.running.recomputing import recompute
from c45ens.report.paper.publications import PUBLICATIONS
from c45ens.report.rendering import SUFFIXES, WIDTH, render
from c45ens.report.table import Table
from c45ens.report.view import View

results_option = click.option(
    "--results",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The result folder. Default: the latest run made here, else results/paper.",
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    default="text",
    show_default=True,
)
test_option = click.option(
    "--test",
    type=click.Choice(list(TESTS), case_sensitive=False),
    help="The test that decides wins, losses and intervals. Default: the run's own.",
)
metric_option = click.option(
    "--metric",
    type=click.Choice(list(METRICS), case_sensitive=False),
    help="What methods are scored, tested and ranked by. Default: error.",
)
paper_option = click.option(
    "--paper",
    type=click.Choice(list(PUBLICATIONS), case_sensitive=False),
    help="The paper that `published` compares with. Default: that of the run's name, else dietterich.",
)
methods_option = click.option(
    "--method", "methods", multiple=True, metavar="LABEL", help="A method to show; repeat it for several."
)


def open_results(folder: Path | None) -> Results:
    """The results in `folder`, or the default ones. A cell that they lack is computed on demand."""
    results = find_results(folder, recompute=recompute)
    if folder is None:
        say(f"Using the results in {results.folder}")
    return results


def print_table(table: Table, form: str) -> None:
    width = max(shutil.get_terminal_size().columns, 40) if sys.stdout.isatty() else WIDTH
    text = render(table, form, width)
    if form == "csv":
        emit(text)
        say(*table.lead, *table.notes)  # CSV has no place for them
    else:
        click.echo(text, nl=False)


def menu(heading: str, views: Mapping[str, View[Any]]) -> str:
    """The choices and what each shows, for a command's help."""
    lines = aligned([[name, view.summary] for name, view in views.items()], left=(0, 1))
    return "\n".join(["\b", f"{heading}:", *lines])  # click leaves a paragraph after \b unwrapped


def given_options(command: str, view: View[Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the user set. One that the view would ignore is refused."""
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()  # a noise rate or fold of 0 counts
    }
    for name in given:
        if name not in view.options:
            flags = [as_flag(Option(option)) for option in view.options]
            fix = f"It takes {listed(flags)}." if flags else "Leave it out."
            raise InputError(f"{as_flag(Option(name))} does not apply to {command} {view.name}.", fix)
    return given
