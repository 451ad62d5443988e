"""`c45ens data fetch`."""

import click


@click.command()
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
