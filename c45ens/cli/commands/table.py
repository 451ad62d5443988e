"""`c45ens table`: print a table from stored results."""

from pathlib import Path
from typing import Any

import click

from c45ens.analysis.scores import Scores
from c45ens.cli.viewing import (
    format_option,
    given_options,
    menu,
    methods_option,
    metric_option,
    open_results,
    paper_option,
    print_table,
    results_option,
    test_option,
)
from c45ens.common.errors import InputError, Option
from c45ens.common.options import read_rate
from c45ens.report.catalogue import all_tables
from c45ens.report.view import STYLE_OPTIONS

TABLES = all_tables()


@click.command(epilog=menu("Tables", TABLES))
@click.argument("name", type=click.Choice(list(TABLES), case_sensitive=False), default="1", metavar="[TABLE]")
@results_option
@format_option
@click.option(
    "--noise", type=read_rate, metavar="RATE", help="As 0.2 or 20%. Tables 1 and 2 default to the lowest."
)
@click.option("--noise-kind", metavar="KIND", help="Only the domains with this kind of noise.")
@metric_option
@test_option
@click.option(
    "--domain",
    "domains",
    multiple=True,
    metavar="NAME",
    help="The domain, for a table that shows one; by default the first. Repeat it for `published`.",
)
@methods_option
@click.option("--balanced", is_flag=True, help="In Table 1, average the error over the classes.")
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The run that the versus tables compare with. Default: results/paper.",
)
@paper_option
@click.option(
    "--digits",
    type=click.IntRange(0, 12),
    metavar="N",
    help="Digits after the point. Default: 4, or 2 in percent.",
)
@click.option("--percent", is_flag=True, help="Give the scores in percent.")
@click.option("--no-limits", is_flag=True, help="Leave out each score's ±.")
def table(name: str, folder: Path | None, form: str, noise_kind: str | None, **options: Any) -> None:
    """Print a table from stored results; Table 1 by default."""
    given = given_options("table", TABLES[name], options)
    if form == "csv" and (styles := [option for option in STYLE_OPTIONS if option in given]):
        raise InputError("CSV holds the plain numbers.", "Leave out ", Option(styles[0], None), ".")
    results = open_results(folder)
    if noise_kind:
        results = results.of_noise_kind(noise_kind)
    scores = Scores(results, given.pop("metric", "error"))
    print_table(TABLES[name](scores, **given), form)
