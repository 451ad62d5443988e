"""`c45ens fit`: from a data file to a model, saved or printed."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from c45ens.cli.messages import emit, say
from c45ens.cli.method_options import MethodCommand, MethodFlags, class_options, learner_from, with_classes
from c45ens.cli.options import from_options, model_options
from c45ens.cli.output import check_output, print_csv, verbatim_option
from c45ens.cli.progress import fit_progress
from c45ens.common.errors import InputError, Option
from c45ens.common.spreadsheet import beside
from c45ens.common.threads import available_cores
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.ensembles import Learner
from c45ens.inspection.confusion import Predictions
from c45ens.inspection.summary import describe, summarize, suspect_columns, suspect_notices
from c45ens.inspection.trace.history import TreeHistory
from c45ens.models.archive import check_replaceable
from c45ens.models.model import Model, fit_model
from c45ens.models.storage import write_model
from c45ens.tree import TreeSettings

_TRACE_DEPTH = 2  # levels, by default


@click.command(cls=MethodCommand)
@click.argument("file")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model file. Without it, the model is printed.",
)
@click.option("--method", default="c45", show_default=True, metavar="NAME", help="One of the methods below.")
@click.option("--ensemble-size", type=int, help="The most members.  [default: the method's size]")
@click.option("--prune/--no-prune", default=True, show_default=True, help="Prune the trees.")
@click.option("--seed", default=0, show_default=True, help="The source of all randomness.")
@click.option("-j", "--jobs", type=click.IntRange(1, 4096), help="Threads.  [default: one a core]")
@click.option("--suspects", is_flag=True, help="Print, as CSV, the rows whose labels surprise the model.")
@click.option("--trace", is_flag=True, help="Print why a tree's top tests were chosen, and what was pruned.")
@click.option(
    "--trace-depth",
    type=click.IntRange(1),
    metavar="N",
    help=f"Trace this many levels.  [default: {_TRACE_DEPTH}]",
)
@verbatim_option
@class_options
@model_options(ReadOptions)
@model_options(TreeSettings)
@model_options(MethodFlags)
def fit(
    file: str,
    output: Path | None,
    method: str,
    ensemble_size: int | None,
    prune: bool,
    seed: int,
    jobs: int | None,
    suspects: bool,
    trace: bool,
    trace_depth: int | None,
    verbatim: bool,
    **flags: Any,
) -> None:
    """Fit a model to FILE, a data file or the name of a bundled domain, and save it or print it.

    If the data has a test set, the model is fitted without it and then scored on it.
    """
    learner = learner_from(method, ensemble_size, flags)
    options = from_options(ReadOptions, flags)
    jobs = jobs or available_cores()
    trace = trace or trace_depth is not None
    prints_model = not (output or suspects)  # the suspects need standard output to themselves
    if trace:
        _check_traceable(learner)
    data = load_dataset(file, options)
    data.check_weighting()
    if output:
        check_output(output, file, options, "the model", "-o")
        check_replaceable(output)
    say(*data.notices)
    learner = with_classes(learner, flags, data.schema)

    history = None
    with fit_progress(learner):
        if trace or (prints_model and learner.declared.is_one_tree):
            history = TreeHistory(learner, data, prune=prune, seed=seed, jobs=jobs)
            model = history.model
        else:
            model = fit_model(learner, data, data.training_weights(), prune=prune, seed=seed, jobs=jobs)
    say(*model.notices)
    predictions = history.predictions if history else Predictions(model, data)
    test_error = _test_error(predictions)
    if output:
        write_model(model, output)

    tables = history.pruning_tables() if history else ""
    if history and trace:
        emit(f"{history.trace(trace_depth or _TRACE_DEPTH)}\n")
    if prints_model:
        emit(_paragraphs(describe(model), tables, _training_error(predictions), test_error))
        say("Training error flatters a model: `c45ens evaluate` estimates the error on new rows.")
    else:
        emit(tables)
        click.echo(_paragraphs(summarize(model), test_error), err=True)
    say(f"Saved the model as {output}" if output else "Not saved. To save it, add -o FILE.")
    if suspects:
        _print_suspects(model, file, options, verbatim)


def _check_traceable(learner: Learner) -> None:
    if not learner.declared.is_one_tree:
        raise InputError(
            f"it follows one tree that is grown from all the rows, which {learner.method} does not give.",
            "Use ",
            Option("method", "c45"),
            ", or ask `c45ens explain` why the saved model gives a row its class.",
            place=Option("trace"),
        )


def _paragraphs(*texts: str) -> str:
    """The texts that are not empty, with a blank line between them. Each ends in a newline."""
    return "\n".join(text for text in texts if text)


def _training_error(predictions: Predictions) -> str:
    rows = np.flatnonzero(predictions.data.training_weights() > 0)
    return predictions.report(rows, "training rows", "Training error") + "\n"


def _test_error(predictions: Predictions) -> str:
    if not predictions.data.n_test:
        return ""
    return predictions.report(np.flatnonzero(~predictions.data.is_training), "test rows") + "\n"


def _print_suspects(model: Model, file: str, options: ReadOptions, verbatim: bool) -> None:
    """Each suspect row as the file has it, with its number there and what the method says of it."""
    names = np.array([str(label) for label in model.schema.classes], dtype=object)
    columns = suspect_columns(model, names)
    if not columns:
        say(f"--suspects: {model.learner.method} does not list surprising labels; --method robust does.")
        return
    rows = read_rows(file, model.schema, options, keep=None, every_row=False)
    positions = np.flatnonzero(rows.y >= 0)[columns["row"]]  # training skipped the rows that have no label
    print_csv([beside(rows.kept.iloc[positions], columns | {"row": positions + 1})], verbatim)
    say(*suspect_notices(model))
