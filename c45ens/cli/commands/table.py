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
    print_table,
    results_option,
    test_option,
)
from c45ens.common.options import read_rate
from c45ens.report.catalogue import all_tables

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
    help="The domain, for a table that shows one. Default: the first.",
)
@methods_option
@click.option("--balanced", is_flag=True, help="In Table 1, average the error over the classes.")
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The run that the versus tables compare with. Default: results/paper.",
)
def table(name: str, folder: Path | None, form: str, noise_kind: str | None, **options: Any) -> None:
    """Print a table from stored results; Table 1 by default."""
    given = given_options("table", TABLES[name], options)
    results = open_results(folder)
    if noise_kind:
        results = results.of_noise_kind(noise_kind)
    scores = Scores(results, given.pop("metric", "error"))
    print_table(TABLES[name](scores, **given), form)
