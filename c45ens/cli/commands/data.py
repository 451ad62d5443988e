"""`c45ens data`: the bundled domains, and what c45ens makes of a file."""

from typing import Any

import click

from c45ens.cli.messages import say
from c45ens.cli.options import from_options, model_options
from c45ens.datasets.options import ReadOptions


@click.group()
def data() -> None:
    """List, inspect or fetch data sets."""


@data.command("list")
def list_domains() -> None:
    """List the bundled domains."""
    from c45ens.report.data_tables import domains_table
    from c45ens.report.rendering import render

    click.echo(render(domains_table(), "text"), nl=False)


@data.command()
@click.argument("source", metavar="NAME_OR_FILE")
@model_options(ReadOptions)
def show(source: str, **reading: Any) -> None:
    """Print what was understood of a domain or file.

    That is each column's type, unknowns and values, why any is unused, and the rows of each class.
    """
    from c45ens.datasets.domains.catalogue import DOMAINS
    from c45ens.datasets.loading import load_dataset
    from c45ens.report.data_tables import columns_table, target_table
    from c45ens.report.rendering import render

    dataset = load_dataset(source, from_options(ReadOptions, reading))
    say(*dataset.notices)
    tables = (columns_table(source, dataset), target_table(dataset, DOMAINS.get(source)))
    click.echo("\n".join(render(table, "text") for table in tables), nl=False)


@data.command()
@click.option(
    "--mirror",
    metavar="URL_OR_FOLDER",
    envvar="C45ENS_MIRROR",
    show_envvar=True,
    help="A copy of UCI's machine-learning-databases folder, to use in place of UCI's server.",
)
def fetch(mirror: str | None) -> None:
    """Download UCI's own sick, hypo and phoneme.

    They then load as the domains sick-uci, hypo-uci and phoneme-uci. The files are checked, and kept in your
    cache folder, or in the one that the environment variable C45ENS_CACHE names.
    """
    from c45ens.datasets.domains.fetch import FILES, NETTALK_TERMS, cache_folder, fetch_original

    click.echo(NETTALK_TERMS, err=True)
    for name in FILES:
        click.echo(f"{name}: {'fetched' if fetch_original(name, mirror) else 'already cached'}", err=True)
    click.echo(f"The files are in {cache_folder()}.", err=True)
