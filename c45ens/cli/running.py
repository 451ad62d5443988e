"""Running an experiment, with its progress on standard error."""

import gc
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from c45ens.cli.messages import say
from c45ens.cli.progress import ProgressBar
from c45ens.common.wording import counted
from c45ens.experiment.config.plan import Plan
from c45ens.experiment.folder.results import Results
from c45ens.experiment.running.executors import Executor
from c45ens.experiment.running.runner import OnProgress, run_plan
from c45ens.report.catalogue import write_tables

_INTERRUPTED = 130  # what shells report for Ctrl-C


def run_with_progress(plan: Plan, folder: Path, executor: Executor) -> Results:
    """`run_plan`, with its notices printed. Ctrl-C ends the command, and says how to resume."""
    try:
        with run_progress(plan.design.name, plan.design.n_cells) as on_progress:
            return run_plan(plan, folder, executor, on_progress, say, write_tables)
    except KeyboardInterrupt:
        say(f"Interrupted. Finished cells are kept in {folder}; the same command resumes.")
        gc.freeze()  # else Python spends most of a second collecting the libraries' objects on its way out
        raise click.exceptions.Exit(_INTERRUPTED) from None


@contextmanager
def run_progress(name: str, n_cells: int) -> Iterator[OnProgress]:
    """The `on_progress` of a run of `n_cells`, some of which may be stored already."""

    def show(done: int, total: int, share: float) -> None:
        """The time left goes by the share of the work that is done, since cells differ ten-thousandfold."""
        if done == 0:
            say(f"{counted(n_cells, 'cell')}: {n_cells - total:,} stored, {total:,} to compute.")
        if total and (done or sys.stderr.isatty()):
            bar.show(f"{done:,}/{total:,} cells", share, last=done == total)

    with closing(ProgressBar(name)) as bar:
        yield show
