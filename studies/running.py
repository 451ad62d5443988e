"""What the studies share: the paper's config, running a variation of it, and writing tables."""

from pathlib import Path
from typing import Any

import click
import yaml

from c45ens.analysis.scores import Scores
from c45ens.cli.messages import say
from c45ens.cli.running import run_with_progress
from c45ens.common.errors import InputError
from c45ens.common.files import bundled, write_atomically
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.folder.layout import RESULTS as RESULTS
from c45ens.experiment.running.runner import failure_notice, make_executor
from c45ens.report.rendering import render
from c45ens.report.table import NumberStyle, Table

POINTS = NumberStyle(percent=True)


def paper_config() -> dict[str, Any]:
    return dict(yaml.safe_load((bundled("configs") / "paper.yaml").read_bytes()))


def run(config: dict[str, Any], folder: Path) -> Scores:
    """Run or resume an experiment, with a progress bar. Every cell must succeed."""
    results = run_with_progress(load_plan(config, ()), folder, make_executor(None, None, say))
    if results.missing:
        raise InputError([failure_notice(results)])
    return Scores(results)


def write_tables(path: Path, *tables: Table) -> None:
    """Store tables as one Markdown file, and print them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, "\n".join(render(table, "markdown") for table in tables))
    click.echo("\n".join(render(table, "text") for table in tables))
