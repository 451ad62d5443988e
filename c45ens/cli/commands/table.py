"""`c45ens table`: print a table from stored results."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from c45ens.analysis.scores import Scores
from c45ens.cli.messages import emit, say
from c45ens.cli.viewing import (
    given_options,
    menu,
    methods_option,
    metric_option,
    open_results,
    results_option,
    test_option,
)
from c45ens.common.options import read_rate
from c45ens.report.tables.by_name import TABLES, TAKE_A_METRIC
from c45ens.report.tables.table import SUFFIXES, WIDTH, render


@click.command(epilog=menu("Tables", TABLES))
@click.argument("name", type=click.Choice(list(TABLES), case_sensitive=False), default="1", metavar="[TABLE]")
@results_option
@click.option(
    "--format",
    "form",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    default="text",
    show_default=True,
)
@click.option(
    "--noise", type=read_rate, metavar="RATE", help="As 0.2 or 20%. Tables 1 and 2 default to the lowest."
)
@metric_option
@test_option
@click.option(
    "--domain", metavar="NAME", help="The domain of metrics, classes or confusion. Default: the first."
)
@methods_option
@click.option("--balanced", is_flag=True, help="In Table 1, average the error over the classes.")
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The run that the versus tables compare with. Default: results/paper.",
)
def table(name: str, folder: Path | None, form: str, **options: Any) -> None:
    """Print a table from stored results; Table 1 by default."""
    given = given_options(f"table {name}", TABLES[name], options, metric=name in TAKE_A_METRIC)
    scores = Scores(open_results(folder), given.pop("metric", "error"))
    built = TABLES[name](scores, **given)
    width = max(shutil.get_terminal_size().columns, 40) if sys.stdout.isatty() else WIDTH
    text = render(built, form, width)
    if form == "csv":
        emit(text)
        say(*built.notes)  # it has no place for them
    else:
        click.echo(text, nl=False)
