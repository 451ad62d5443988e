"""`c45ens report`: write a run's tables, figures and HTML page."""

from pathlib import Path

import click

from c45ens.cli.messages import say
from c45ens.cli.viewing import open_results, results_option
from c45ens.common.pictures import METADATA
from c45ens.report.page import write_report


@click.command()
@results_option
@click.option(
    "--format",
    "forms",
    multiple=True,
    type=click.Choice(list(METADATA), case_sensitive=False),
    help="Write the figures in this format as well as PNG; repeat it for several.",
)
def report(folder: Path | None, forms: tuple[str, ...]) -> None:
    """Write a run's tables, figures and report.html into its folder, and print the page's path."""
    click.echo(write_report(open_results(folder), forms, notify=say))
