"""`report.html`: a run's findings, tables, figures, config and provenance, on one self-contained page."""

import base64
import struct
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import jinja2

from c45ens.analysis.scores import Scores
from c45ens.common.errors import Message
from c45ens.common.files import write_atomically
from c45ens.common.wording import counted
from c45ens.experiment.folder.results import Results
from c45ens.report import notes
from c45ens.report.catalogue import all_tables, run_tables, write_tables
from c45ens.report.dataset_summary import summaries
from c45ens.report.findings import findings, incompleteness
from c45ens.report.gallery import page_figures, write_figures
from c45ens.report.paper.diagnostics import write_diagnostics
from c45ens.report.paper.opening import opening, published_views
from c45ens.report.paper.tables import claims_table, criteria_table, without_untested
from c45ens.report.rendering import render
from c45ens.report.table import Strong

PAGE = "report.html"
CLAIMS = "claims.csv"


def write_report(results: Results, forms: Sequence[str] = (), *, notify: Callable[[Message], None]) -> Path:
    """Write all that is derived from a run into its folder. Returns the page's path."""
    scores = Scores(results)
    write_diagnostics(scores)
    claims = claims_table(scores)
    tested = without_untested(claims)
    beside_paper, leading_figures = published_views(scores, tested)
    if tested.rows:
        tables = write_tables(results, [*beside_paper, claims_table, *run_tables(), criteria_table])
        tables[claims_table.name] = tested
        write_atomically(results.folder / CLAIMS, render(claims, "csv"))
    else:
        tables = write_tables(results, [*beside_paper, *run_tables()])

    described = list(summaries(scores, forms, notify))
    domains = scores.domains()
    shown = {all_tables()[name]: table for name, table in tables.items()}
    if len(domains) == 1 and described:
        shown = {view: table for view, table in shown.items() if not view.is_redundant(scores)}

    pictures = write_figures(scores, page_figures(scores), forms, notify)
    leading = write_figures(scores, leading_figures, forms, notify)
    page = _template().render(
        name=results.name,
        design=(
            f"{counted(len(scores.methods()), 'method')} on {counted(len(domains), 'domain')}, "
            f"by {notes.split_name(scores, domains)}."
        ),
        warnings=incompleteness(scores),
        summaries=described,
        findings=findings(scores, [(summary.domain, summary.noise) for summary in described]),
        caveats=notes.caveats(scores, domains),
        notices=results.notices,
        tables=shown,
        paper=opening(scores, tested) if tested.rows else None,
        leading=leading,
        pictures=pictures,
        config=results.config_text,
        provenance=results.provenance,
    )
    write_atomically(results.folder / PAGE, page)
    return results.folder / PAGE


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.tests["strong"] = lambda entry: isinstance(entry, Strong)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    # A PNG file has its width and height at byte 16.
    environment.filters["png_size"] = lambda content: struct.unpack_from(">II", content, 16)
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
