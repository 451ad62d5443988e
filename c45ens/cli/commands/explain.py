"""`c45ens explain`: why a model gives the rows of a file their classes."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from c45ens.cli.messages import emit, say
from c45ens.cli.options import from_options, model_options
from c45ens.cli.output import DECIMALS, print_csv, verbatim_option
from c45ens.cli.progress import block_progress
from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.spreadsheet import beside
from c45ens.common.wording import counted
from c45ens.datasets.loading import Rows, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.inspection.explainer import Explainer
from c45ens.models.storage import read_model


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("file")
@click.option(
    "--row", "numbers", type=int, multiple=True, metavar="N", help="Only this row, from 1. Repeatable."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv"], case_sensitive=False),
    help="[default: text with --row, else csv]",
)
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="Copy this column of FILE to the CSV. Repeatable."
)
@verbatim_option
@model_options(ReadOptions, without=ReadOptions.training_only())
def explain(
    model_file: Path,
    file: str,
    numbers: tuple[int, ...],
    form: str | None,
    keep: tuple[str, ...],
    verbatim: bool,
    **flags: Any,
) -> None:
    """Say why MODEL gives each row of FILE its class.

    A class's probability is a base plus a part for each column. For a tree there are also the tests that
    the row passed, and for a rule set the rule that fired. CSV has a line for each row and class.
    """
    form = form or ("text" if numbers else "csv")
    if keep and form == "text":
        raise InputError(
            "text has no place for kept columns.", "Add ", Option("format", "csv"), ".", place=Option("keep")
        )
    model = read_model(model_file)
    explainer = Explainer(model)
    rows = read_rows(file, model.schema, from_options(ReadOptions, flags), keep)
    say(*rows.notices)
    for number in numbers:
        if not 1 <= number <= len(rows):
            problem = f"it has {counted(len(rows), 'row')}, and no row {number}."
            raise InputError(problem, "Count ", Option("row"), " from 1, without the header.", place=file)
    chosen = np.array(numbers) - 1 if numbers else np.arange(len(rows))
    with block_progress("explain", explainer.blocks(len(chosen)), len(chosen)) as blocks:
        if form == "csv":
            print_csv((_csv_columns(explainer, rows, chosen[block]) for block in blocks), verbatim)
        else:
            for block in blocks:
                positions = chosen[block]
                emit("".join(explainer.paragraphs(rows.X[positions], (positions + 1).tolist(), rows.float32)))


def _csv_columns(explainer: Explainer, rows: Rows, positions: Ints) -> dict[str, Any]:
    """The CSV of the rows at `positions`: any kept columns, the prediction, and the explanation."""
    schema, X = explainer.model.schema, rows.X[positions]
    names = np.array([str(label) for label in schema.classes], dtype=object)
    contributions = explainer.contributions(X)
    amounts, extras = explainer.table(X, contributions, range(len(names)))
    row_of_line = positions.repeat(len(names))
    leading = {
        "row": row_of_line + 1,
        "prediction": names[contributions.total.argmax(axis=1)].repeat(len(names)),
        "class": np.tile(names, len(positions)),
        "probability": contributions.total.ravel().round(DECIMALS),
    }
    extras["base"] = extras["base"].round(DECIMALS)
    by_column = pd.DataFrame(amounts.round(DECIMALS) + 0.0, columns=schema.names)  # adding 0 turns -0 into 0
    # `beside` renames an attribute that has the name of one of our columns. `leading` then goes first.
    columns = leading | beside(by_column, leading | extras)
    return beside(rows.kept.iloc[row_of_line], columns) if len(rows.kept.columns) else columns
