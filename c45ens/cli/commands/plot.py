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
    results_option,
    test_option,
)
from c45ens.common.files import write_atomically
from c45ens.common.options import read_rate
from c45ens.common.pictures import picture_format
from c45ens.report.figures import FIGURES, TAKE_A_METRIC
from c45ens.report.figures.canvas import styled


@click.command(epilog=menu("Figures", FIGURES))
@click.argument("name", type=click.Choice(list(FIGURES), case_sensitive=False), metavar="FIGURE")
@results_option
@click.option(
    "--domain", "domains", multiple=True, metavar="NAME", help="A domain to show; repeat it for several."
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
@click.option("--bare", is_flag=True, help="Leave out the title and notes, and print them for a caption.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .png, .svg or .pdf file. Default: FIGURE.png.",
)
def plot(name: str, folder: Path | None, output: Path | None, bare: bool, **options: Any) -> None:
    """Draw a figure from stored results, and print the name of its file."""
    given = given_options(f"plot {name}", FIGURES[name], options, metric=name in TAKE_A_METRIC)
    output = output or Path(f"{name}.png")
    form = picture_format(output)
    scores = Scores(open_results(folder), given.pop("metric", "error"))
    with styled():
        drawn = FIGURES[name](scores, **given)
        if bare:
            drawn.strip()
            say(drawn.title, *drawn.notes)
        content = drawn.encode(form)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(output, content)
    click.echo(output)
