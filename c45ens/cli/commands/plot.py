"""`c45ens plot`: draw a figure from stored results."""

from pathlib import Path
from typing import Any

import click

from c45ens.analysis.scores import Scores
from c45ens.cli.messages import say
from c45ens.cli.viewing import (
    given_options,
    menu,
    methods_option,
    metric_option,
    open_results,
    paper_option,
    results_option,
    test_option,
)
from c45ens.common.options import read_rate
from c45ens.common.pictures import write_picture
from c45ens.report.canvas import styled
from c45ens.report.catalogue import all_figures

FIGURES = {name: view for name, view in all_figures().items() if view.listed}


@click.command(epilog=menu("Figures", FIGURES))
@click.argument("name", type=click.Choice(list(FIGURES), case_sensitive=False), metavar="FIGURE")
@results_option
@click.option(
    "--domain",
    "domains",
    multiple=True,
    metavar="NAME",
    help="A domain to show; repeat it for a figure that shows several.",
)
@methods_option
@click.option(
    "--noise",
    type=read_rate,
    metavar="RATE",
    help="As 0.2 or 20%. Default: the lowest; for weights, the highest.",
)
@click.option("--fold", type=int, help="The fold that kappa and weights show. Default: 0.")
@metric_option
@test_option
@paper_option
@click.option("--bare", is_flag=True, help="Leave out the title and notes, and print them for a caption.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .png, .svg or .pdf file. Default: FIGURE.png.",
)
def plot(name: str, folder: Path | None, output: Path | None, bare: bool, **options: Any) -> None:
    """Draw a figure from stored results, and print the name of its file."""
    given = given_options("plot", FIGURES[name], options)
    output = output or Path(f"{name}.png")

    def render(form: str) -> bytes:
        scores = Scores(open_results(folder), given.pop("metric", "error"))
        with styled():
            drawn = FIGURES[name](scores, **given)
            if bare:
                drawn.strip()
                say(drawn.title, *drawn.notes)
            return drawn.encode(form)

    write_picture(output, render)
    click.echo(output)
