"""`c45ens predict`: classify the rows of a file."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from c45ens.cli.messages import say
from c45ens.cli.options import from_options, model_options
from c45ens.cli.output import DECIMALS, print_csv, verbatim_option
from c45ens.cli.progress import block_progress
from c45ens.common.arrays import Ints
from c45ens.common.spreadsheet import beside
from c45ens.datasets.loading import Rows, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.inspection.confusion import error_report
from c45ens.models.storage import read_model


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("file")
@click.option("--proba", is_flag=True, help="Add a column proba_CLASS for each class.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="Copy this column of FILE. Repeatable.")
@verbatim_option
@model_options(ReadOptions, without=ReadOptions.training_only())
def predict(
    model_file: Path, file: str, proba: bool, keep: tuple[str, ...], verbatim: bool, **flags: Any
) -> None:
    """Print CSV with a `prediction` for each row of FILE.

    Columns are matched by name, in any order. If FILE has the target column, the error rate and the
    confusion matrix go to standard error.
    """
    model = read_model(model_file)
    rows = read_rows(file, model.schema, from_options(ReadOptions, flags), keep)
    say(*rows.notices)
    names = [str(label) for label in model.schema.classes]
    predicted = np.empty(len(rows), dtype=np.int32)
    # A categorical column needs distinct names, and two classes can be spelt alike, as 1 and "1" are.
    name_codes, distinct_names = pd.factorize(np.array(names, dtype=object))
    categories = pd.Index(distinct_names, dtype=object)

    def classify(block: slice) -> dict[str, Any]:
        """The block's columns of the output. Its classes are also kept in `predicted`."""
        predicted[block] = model.decision_policy.predict(rows.X[block])
        columns: dict[str, Any] = {
            "prediction": pd.Categorical.from_codes(name_codes[predicted[block]], categories)
        }
        if proba:
            by_class = model.decision_policy.predict_proba(rows.X[block]).round(DECIMALS).T
            columns |= {f"proba_{name}": column for name, column in zip(names, by_class, strict=True)}
        return beside(rows.kept.iloc[block], columns)

    with block_progress("predict", model.blocks(len(rows)), len(rows)) as blocks:
        print_csv(map(classify, blocks), verbatim)
    _report_errors(rows, predicted, names, "unweighted rows" if model.schema.weight else "labelled rows")


def _report_errors(rows: Rows, predicted: Ints, names: list[str], rows_name: str) -> None:
    """Print the error rate and the confusion matrix on standard error, if any row has a label."""
    if rows.labels is None or not (labelled := pd.notna(rows.labels)).any():
        return
    spelt = np.array(names, dtype=object)
    truth = spelt[rows.y]
    unseen = labelled & (rows.y < 0)
    truth[unseen] = [str(label) for label in rows.labels[unseen]]
    if unseen.any():
        count, first = np.count_nonzero(unseen), truth[unseen][0]
        say(f"Rows of a class that the model never saw, such as {first!r}, count as wrong: {count:,}.")
    answers = spelt[predicted[labelled]]
    click.echo(error_report(truth[labelled].tolist(), answers.tolist(), names, rows_name), err=True)
