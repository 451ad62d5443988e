"""`c45ens query`: uncertainty sampling, with a person as the teacher."""

from typing import Any, get_args

import click
import numpy as np
import pandas as pd

from c45ens.cli.messages import say
from c45ens.cli.options import from_options, model_options
from c45ens.cli.output import print_csv, verbatim_option
from c45ens.common.arrays import Ints
from c45ens.common.spreadsheet import beside
from c45ens.datasets.loading import Rows, load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles.methods.active import Selector, most_uncertain
from c45ens.tree import TreeSettings


@click.command()
@click.argument("labelled")
@click.argument("pool")
@click.option("-n", "count", type=click.IntRange(1), default=10, show_default=True, help="Rows to print.")
@click.option(
    "--method",
    type=click.Choice(get_args(Selector), case_sensitive=False),
    default="c45",
    show_default=True,
    help="The learner whose doubts choose the rows.",
)
@click.option("--seed", default=0, show_default=True, help="Breaks ties between equally uncertain rows.")
@verbatim_option
@model_options(ReadOptions, without=("test",))
@model_options(TreeSettings)
def query(
    labelled: str, pool: str, count: int, method: Selector, seed: int, verbatim: bool, **flags: Any
) -> None:
    """Print the rows of POOL about which a model of LABELLED is least certain, the least first.

    Each comes with its `row` number in POOL and the model's `certainty`. LABELLED and POOL may be one partly
    labelled file.
    """
    options, settings = from_options(ReadOptions, flags), from_options(TreeSettings, flags)
    data = load_dataset(labelled, options)
    options = options.model_copy(update={"target": None})  # the schema names it, and the pool may lack it
    rows = read_rows(pool, data.schema, options, keep=None, every_row=pool != labelled)
    say(*dict.fromkeys((*data.notices, *rows.notices)))  # one file read twice would give each notice twice
    candidates = _unlabelled(rows, pool)
    X = rows.X if len(candidates) == len(rows) else rows.X[candidates]
    chosen, certainty = most_uncertain(data, X, count, settings=settings, seed=seed, method=method)
    added = {"row": candidates[chosen] + 1, "certainty": certainty.round(4)}
    print_csv([beside(rows.kept.iloc[candidates[chosen]], added)], verbatim)


def _unlabelled(rows: Rows, pool: str) -> Ints:
    """The positions of the rows that have no label; or of all the rows, if each has one."""
    if rows.labels is not None and len(rows):
        if len(blank := np.flatnonzero(pd.isna(rows.labels))):
            return blank
        say(f"Every row of {pool} has a label already. The rows were ranked without looking at them.")
    return np.arange(len(rows))
