"""`c45ens fit`: from a data file to a model file."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from c45ens.cli.confusion import evaluation
from c45ens.cli.messages import say
from c45ens.cli.method_options import MethodCommand, MethodFlags, class_options, learner_from, with_classes
from c45ens.cli.options import from_options, model_options
from c45ens.cli.rows import beside, print_csv, verbatim_option
from c45ens.common.errors import InputError
from c45ens.common.threads import available_cores
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import data_files, load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.models.archive import check_replaceable
from c45ens.models.description import summarize
from c45ens.models.model import Model, fit_model
from c45ens.models.storage import write_model
from c45ens.tree import TreeSettings


@click.command(cls=MethodCommand)
@click.argument("file")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The model file."
)
@click.option("--method", default="c45", show_default=True, metavar="NAME", help="One of the methods below.")
@click.option("--ensemble-size", "--size", type=int, help="The most members.  [default: the method's size]")
@click.option("--prune/--no-prune", default=True, show_default=True, help="Prune the trees.")
@click.option("--seed", default=0, show_default=True, help="The source of all randomness.")
@click.option("-j", "--jobs", type=click.IntRange(1, 4096), help="Threads.  [default: one a core]")
@click.option("--suspects", is_flag=True, help="Print, as CSV, the rows whose labels the method doubts.")
@verbatim_option
@class_options
@model_options(ReadOptions)
@model_options(TreeSettings)
@model_options(MethodFlags)
def fit(
    file: str,
    output: Path,
    method: str,
    ensemble_size: int | None,
    prune: bool,
    seed: int,
    jobs: int | None,
    suspects: bool,
    verbatim: bool,
    **flags: Any,
) -> None:
    """Fit a model to FILE, a data file or the name of a bundled domain, and save it.

    If the data has a test set, the model is fitted without it and then scored on it.
    """
    learner, options = learner_from(method.lower(), ensemble_size, flags), from_options(ReadOptions, flags)
    data = load_dataset(file, options)
    _check_output(output, file, options)
    say(*data.notices)
    learner = with_classes(learner, flags, data.schema)
    weights = data.training_weights()
    model = fit_model(learner, data, weights, prune=prune, seed=seed, jobs=jobs or available_cores())
    write_model(model, output)
    click.echo(summarize(model), err=True)
    if data.n_test:
        click.echo(f"{_test_evaluation(model, data)}\n", err=True)
    say(f"Saved the model as {output}")
    if suspects:
        _print_suspects(model, file, options, verbatim)


def _check_output(output: Path, file: str, options: ReadOptions) -> None:
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent}.", "Make it, or save elsewhere.", place=output)
    if output.is_file() and any(map(output.samefile, data_files(file, options))):
        raise InputError("the model would overwrite the data.", "Give -o another name.", place=output)
    check_replaceable(output)


def _test_evaluation(model: Model, data: Dataset) -> str:
    rows = np.flatnonzero(~data.is_training)
    names = np.array([str(label) for label in data.schema.classes], dtype=object)
    blocks = model.blocks(len(rows))
    predicted = np.concatenate([model.decider.predict(data.X, rows[block]) for block in blocks])
    return evaluation(names[data.y[rows]].tolist(), names[predicted].tolist(), names.tolist(), "test rows")


def _print_suspects(model: Model, file: str, options: ReadOptions, verbatim: bool) -> None:
    if "suspects" not in model.record:
        say(f"--suspects: {model.learner.method} does not look for wrong labels; --method robust does.")
        return
    rows = read_rows(file, model.schema, options, keep=None, every_row=False)
    # Training skipped the rows that have no label.
    positions = np.flatnonzero(rows.y >= 0)[model.record["suspects"]]
    print_csv([beside(rows.kept.iloc[positions], {"row": positions + 1})], verbatim)
