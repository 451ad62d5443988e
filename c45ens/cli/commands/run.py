"""`c45ens run`."""

from collections import Counter
from pathlib import Path

import click

from c45ens.analysis.scores import Scores
from c45ens.cli.messages import say
from c45ens.cli.running import run_with_progress
from c45ens.common.errors import InputError
from c45ens.experiment.config.plan import Plan, load_plan
from c45ens.experiment.folder import layout
from c45ens.experiment.running.runner import absent_cells, failure_notice, make_executor
from c45ens.report.catalogue import main_table
from c45ens.report.rendering import render


@click.command()
@click.argument("config")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The result folder.  [default: results/<config name>]",
)
@click.option(
    "--jobs", "-j", type=click.IntRange(1, 4096), help="Cells to run at once.  [default: one a core]"
)
@click.option("--domain", "domains", multiple=True, metavar="NAME", help="Run only this domain. Repeatable.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the cells on this Dask cluster.")
@click.option("--dry-run", is_flag=True, help="Check the config and list the work, without doing it.")
def run(
    config: str,
    out: Path | None,
    jobs: int | None,
    domains: tuple[str, ...],
    scheduler: str | None,
    dry_run: bool,
) -> None:
    """Run the experiment that CONFIG describes, and print its main table.

    CONFIG is a YAML file, or the name of a bundled config such as quick or paper.
    Finished cells are kept, so the same command resumes an interrupted run.
    """
    plan = load_plan(config, domains)
    folder = out or layout.RESULTS / plan.design.name
    say(*plan.notices, *plan.warnings)
    for label, domain in plan.design.domains.items():
        if domain.target:
            say(f"{label}: predicting {domain.target!r}.")
    if dry_run:
        click.echo(_work_list(plan, folder))
        return
    results = run_with_progress(plan, folder, make_executor(jobs, scheduler, say))
    if len(results.missing) < plan.design.n_cells:
        click.echo(render(main_table(Scores(results)), "text"), nl=False)
    say(f"Results are in {results.folder}.")
    if results.missing:
        raise InputError([failure_notice(results)])


def _work_list(plan: Plan, folder: Path) -> str:
    """What --dry-run prints: a line for each domain, the methods, and how many cells are left."""
    design = plan.design
    absent = Counter(cell.domain for cell in absent_cells(design, layout.cell_store(folder)))
    width = max(len(label) for label in ["domain", *design.domains])
    lines = [f"{'domain':{width}}  {'rows':>9}  {'design':10}  {'to compute':>10}  noise"]
    for label, domain in design.domains.items():
        split = f"{design.n_folds(label)}-fold" if domain.design == "cv" else "train/test"
        rates = ", ".join(f"{rate:g}" for rate in domain.noise)
        lines.append(f"{label:{width}}  {domain.n_rows:9,}  {split:10}  {absent[label]:10,}  {rates}")
    methods = [
        f"{label} ({size})" if (size := method.size) else label for label, method in design.methods.items()
    ]
    lines += [
        "",
        f"Methods: {', '.join(methods)}. Pruning: {design.settings.pruning}.",
        f"{design.n_cells:,} cells: {design.n_cells - absent.total():,} stored in {folder}, "
        f"{absent.total():,} to compute.",
    ]
    return "\n".join(lines)
