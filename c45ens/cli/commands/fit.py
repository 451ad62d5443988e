"""`c45ens fit`: from a data file to a model, saved or printed."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from c45ens.cli.messages import emit, say
from c45ens.cli.meter import fit_progress
from c45ens.cli.method_options import MethodCommand, MethodFlags, class_options, learner_from, with_classes
from c45ens.cli.options import from_options, model_options
from c45ens.cli.outputs import check_output
from c45ens.cli.rows import print_csv, verbatim_option
from c45ens.common.arrays import Bools
from c45ens.common.spreadsheet import beside
from c45ens.common.threads import available_cores
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.inspection.confusion import evaluation
from c45ens.inspection.summary import describe, summarize
from c45ens.inspection.suspects import suspect_columns
from c45ens.inspection.trace.history import DEFAULT_DEPTH, History, check_traceable
from c45ens.models.archive import check_replaceable
from c45ens.models.model import Model, fit_model
from c45ens.models.storage import write_model
from c45ens.tree import TreeSettings


@click.command(cls=MethodCommand)
@click.argument("file")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model file. Without it, the model is printed.",
)
@click.option("--method", default="c45", show_default=True, metavar="NAME", help="One of the methods below.")
@click.option("--ensemble-size", "--size", type=int, help="The most members.  [default: the method's size]")
@click.option("--prune/--no-prune", default=True, show_default=True, help="Prune the trees.")
@click.option("--seed", default=0, show_default=True, help="The source of all randomness.")
@click.option("-j", "--jobs", type=click.IntRange(1, 4096), help="Threads.  [default: one a core]")
@click.option("--suspects", is_flag=True, help="Print, as CSV, the rows whose labels the method doubts.")
@click.option("--trace", is_flag=True, help="Print why a tree's top tests were chosen, and what was pruned.")
@click.option(
    "--trace-depth",
    type=click.IntRange(1),
    metavar="N",
    help=f"Trace this many levels.  [default: {DEFAULT_DEPTH}]",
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
    learner, options = learner_from(method.lower(), ensemble_size, flags), from_options(ReadOptions, flags)
    trace, jobs = trace or trace_depth is not None, jobs or available_cores()
    if trace:
        check_traceable(learner)
    data = load_dataset(file, options)
    if output:
        check_output(output, file, options, "the model", "-o")
        check_replaceable(output)
    say(*data.notices)
    learner = with_classes(learner, flags, data.schema)
    weights = data.training_weights()
    with fit_progress(learner):
        model = fit_model(learner, data, weights, prune=prune, seed=seed, jobs=jobs)
    say(*model.notices)
    tested = f"{_evaluation(model, data, ~data.is_training, 'test rows')}\n" if data.n_test else ""
    if output:
        write_model(model, output)
    tables = ""
    if trace or (learner.is_one_tree and not (output or suspects)):
        history = History(model, data, jobs)
        tables = history.tables()
        if trace:
            emit(f"{history.trace(trace_depth or DEFAULT_DEPTH)}\n{tables if output or suspects else ''}")
    if output or suspects:  # standard output is then free for the suspects
        click.echo("\n".join(filter(None, [summarize(model), tested])), err=True)
    else:
        rows = "training rows" if data.weights is None else "training rows, each counted once"
        trained = _evaluation(model, data, weights > 0, rows, "Training error")
        emit("\n".join(filter(None, [describe(model), tables, f"{trained}\n", tested])))
        say("Training error flatters a model: `c45ens evaluate` estimates the error on new rows.")
    say(f"Saved the model as {output}" if output else "Not saved. To save it, add -o FILE.")
    if suspects:
        _print_suspects(model, file, options, verbatim)


def _evaluation(model: Model, data: Dataset, among: Bools, what: str, name: str = "Error") -> str:
    rows = np.flatnonzero(among)
    names = np.array([str(label) for label in data.schema.classes], dtype=object)
    blocks = model.blocks(len(rows))
    predicted = np.concatenate([model.decision_policy.predict(data.X, rows[block]) for block in blocks])
    return evaluation(names[data.y[rows]].tolist(), names[predicted].tolist(), names.tolist(), what, name)


def _print_suspects(model: Model, file: str, options: ReadOptions, verbatim: bool) -> None:
    if "suspects" not in model.record:
        say(f"--suspects: {model.learner.method} does not look for wrong labels; --method robust does.")
        return
    rows = read_rows(file, model.schema, options, keep=None, every_row=False)
    # Training skipped the rows that have no label.
    positions = np.flatnonzero(rows.y >= 0)[model.record["suspects"]]
    names = np.array([str(label) for label in model.schema.classes], dtype=object)
    found = suspect_columns(model, names) if "verdicts" in model.record else {}
    print_csv([beside(rows.kept.iloc[positions], {**found, "row": positions + 1})], verbatim)
