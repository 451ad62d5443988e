"""`c45ens explain`: why a model gives the rows of a file their classes."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from c45ens.cli.messages import emit, say
from c45ens.cli.meter import block_progress
from c45ens.cli.options import from_options, model_options
from c45ens.cli.rows import DECIMALS, TRAINING_ONLY, print_csv, verbatim_option
from c45ens.common.arrays import Ints
from c45ens.common.errors import InputError, Option
from c45ens.common.spreadsheet import beside
from c45ens.common.wording import counted
from c45ens.datasets.loading import Rows, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.inspection.explain.explainer import Explainer
from c45ens.inspection.explain.text import as_text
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
@model_options(ReadOptions, without=TRAINING_ONLY)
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
    explainer = Explainer(model := read_model(model_file))
    rows = read_rows(file, model.schema, from_options(ReadOptions, flags), keep)
    say(*rows.notices)
    for number in numbers:
        if not 1 <= number <= len(rows):
            problem = f"it has {counted(len(rows), 'row')}, and no row {number}."
            raise InputError(problem, "Count ", Option("row"), " from 1, without the header.", place=file)
    chosen = np.array(numbers) - 1 if numbers else np.arange(len(rows))
    with block_progress("explain", explainer.blocks(len(chosen)), len(chosen)) as blocks:
        if form == "csv":
            print_csv((_columns(explainer, rows, chosen[block]) for block in blocks), verbatim)
        else:
            for block in blocks:
                at = chosen[block]
                emit("".join(as_text(explainer, rows.X[at], (at + 1).tolist(), rows.float32)))


def _columns(explainer: Explainer, rows: Rows, chosen: Ints) -> dict[str, Any]:
    schema, X = explainer.model.schema, rows.X[chosen]
    names, parts = np.array(list(map(str, schema.classes)), dtype=object), explainer.parts(X)
    shares, own = explainer.lines(X, parts, range(len(names)))
    each = chosen.repeat(len(names))
    first = {
        "row": each + 1,
        "prediction": names[parts.total.argmax(axis=1)].repeat(len(names)),
        "class": np.tile(names, len(chosen)),
        "probability": parts.total.ravel().round(DECIMALS),
    }
    own["base"] = own["base"].round(DECIMALS)
    by_column = pd.DataFrame(shares.round(DECIMALS) + 0.0, columns=schema.names)  # never -0.0
    columns = first | beside(by_column, first | own)
    return beside(rows.kept.iloc[each], columns) if len(rows.kept.columns) else columns
