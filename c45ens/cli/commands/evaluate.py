"""`c45ens evaluate`: how good each method is on one table, with no config."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from c45ens.analysis.baseline import MAJORITY
from c45ens.analysis.scores import Scores
from c45ens.cli.commands.fit import fit
from c45ens.cli.messages import as_flag, say
from c45ens.cli.method_options import MethodCommand, class_options, class_weight_from, costs_from
from c45ens.cli.next_step import next_step
from c45ens.cli.options import from_options, model_options
from c45ens.cli.output import check_output, csv_text, verbatim_option
from c45ens.cli.running import run_with_progress
from c45ens.cli.viewing import format_option, print_table
from c45ens.common.errors import InputError, Option
from c45ens.common.files import write_atomically
from c45ens.common.wording import printable
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.config.one_table import DEFAULT_METHODS, plan_one_table
from c45ens.experiment.design import Evaluation, Settings
from c45ens.experiment.folder import layout
from c45ens.experiment.folder.manifest import MANIFEST
from c45ens.experiment.folder.publishing import SUMMARY
from c45ens.experiment.running.runner import failure_notice, make_executor
from c45ens.report.predictions import prediction_frames
from c45ens.report.tables.one_domain import classes_table, confusion_table, metrics_table
from c45ens.report.verdict import Verdict
from c45ens.tree import TreeSettings


@click.command(cls=MethodCommand)
@click.argument("file")
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help=f"A method to set beside {MAJORITY}. Repeatable.  [default: {', '.join(DEFAULT_METHODS)}]",
)
@click.option("--folds", default=5, show_default=True, help="Folds, unless the data has a test set.")
@click.option(
    "--ensemble-size",
    type=int,
    help="The most members.  [default: each method's size; fewer on a large table]",
)
@click.option("--prune/--no-prune", default=True, show_default=True, help="Prune the trees.")
@click.option("--seed", default=0, show_default=True, help="The source of all randomness.")
@click.option("-j", "--jobs", type=click.IntRange(1, 4096), help="Fits at once.  [default: one a core]")
@format_option
@click.option(
    "--predictions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each row's out-of-fold predictions to this CSV file.",
)
@verbatim_option
@class_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The result folder.  [default: results/evaluate-<file name>]",
)
@model_options(ReadOptions)
@model_options(TreeSettings)
def evaluate(
    file: str,
    methods: tuple[str, ...],
    ensemble_size: int | None,
    prune: bool,
    jobs: int | None,
    form: str,
    predictions: Path | None,
    verbatim: bool,
    out: Path | None,
    **flags: Any,
) -> None:
    """Cross-validate methods on FILE, a data file or a bundled domain, beside the majority class.

    Finished fits are kept, as by `run`, and `table`, `plot` and `report` can show more of them.
    """
    options = from_options(ReadOptions, flags)
    plan = plan_one_table(
        file,
        options,
        methods,
        size=ensemble_size,
        settings=_settings(flags, prune),
        spell=as_flag,
        class_weight=class_weight_from(flags["class_weight"]),
        costs_for=partial(costs_from, flags["costs"]),
    )
    [(label, data)] = plan.datasets.items()
    folder = out or layout.RESULTS / plan.design.name
    if predictions:
        _check_predictions(predictions, folder, file, options)
    say(*(notice.at("") for notice in plan.notices))  # with one domain, its label need not be said
    has_folds_flag = click.get_current_context().get_parameter_source("folds") is not ParameterSource.DEFAULT
    if data.n_test and has_folds_flag:
        say(f"{label} has a test set, so --folds does not apply.")
    results = run_with_progress(plan, folder, make_executor(jobs, None, say))
    if len(results.missing) < plan.design.n_cells:
        scores = Scores(results)
        if predictions:
            frames = prediction_frames(scores, label, 0.0, data.row_numbers)
            blocks = ({str(name): frame[name] for name in frame} for frame in frames)
            write_atomically(predictions, "".join(csv_text(blocks, verbatim)))
        say(f"Results are in {results.folder}.")
        verdict = Verdict.on(scores)
        _print_findings(scores, verdict, form)
        # Any other form is a document or data, which a command would spoil.
        click.echo(f"\n{printable(next_step(verdict, file, results.folder, fit))}", err=form != "text")
    if results.missing:
        raise InputError([failure_notice(results)])


def _settings(flags: dict[str, Any], prune: bool) -> Settings:
    # Not from all the flags: here --test names a file, and not the significance test.
    evaluation = from_options(Evaluation, {"folds": flags["folds"]})
    tree = from_options(TreeSettings, flags)
    pruning = "pruned" if prune else "unpruned"
    return from_options(Settings, flags | {"tree": tree, "evaluation": evaluation, "pruning": pruning})


def _check_predictions(path: Path, folder: Path, file: str, options: ReadOptions) -> None:
    """Refuse, before any fit, a path that cannot be written or that would overwrite the data or results."""
    is_beside_results = path.parent.resolve() == folder.resolve()
    if is_beside_results and path.name in (*SUMMARY, MANIFEST):
        raise InputError(
            "the results need this name.", "Give ", Option("predictions"), " another.", place=path
        )
    if folder.is_dir() or not is_beside_results:  # else the run makes its folder
        check_output(path, file, options, "the predictions", "--predictions")


def _print_findings(scores: Scores, verdict: Verdict, form: str) -> None:
    """Print the verdict, the metrics and, except as CSV, the tables by class. No note comes twice."""
    metrics = replace(metrics_table(scores), lead=verdict.opening(as_flag))
    print_table(metrics, form)
    if form == "csv":
        return
    classes, confusion = (
        replace(table, notes=[note for note in table.notes if note not in metrics.notes])
        for table in (classes_table(scores), confusion_table(scores))
    )
    for table in (classes, confusion):
        click.echo()
        print_table(table, form)
