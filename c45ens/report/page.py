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
from c45ens.report.catalogue import WRITTEN_BY_RUN, write_tables
from c45ens.report.dataset_summary import summaries
from c45ens.report.findings import findings, incompleteness
from c45ens.report.gallery import orders, write_figures
from c45ens.report.paper.diagnostics import write_diagnostics
from c45ens.report.paper.tables import claims_table, opening, without_untested
from c45ens.report.table import Strong, render

PAGE = "report.html"
CLAIMS = "claims.csv"


def write_report(results: Results, forms: Sequence[str] = (), *, notify: Callable[[Message], None]) -> Path:
    """Write all that is derived from a run into its folder. Returns the page's path."""
    scores = Scores(results)
    write_diagnostics(scores)
    claims = claims_table(scores)
    tested = without_untested(claims)
    tables = write_tables(results, ["claims", *WRITTEN_BY_RUN, "rules"] if tested.rows else WRITTEN_BY_RUN)
    described = list(summaries(scores, forms, notify))
    remarks = findings(scores, [(one.domain, one.noise) for one in described])
    if tested.rows:
        write_atomically(results.folder / CLAIMS, render(claims, "csv"))
        tables["claims"] = tested
    domains = scores.domains()
    if len(domains) == 1 and described:
        # Over one domain, counts and ranks say nothing that its portrait does not.
        idle = ("1", "2", "ranks") if len(scores.noises()) > 1 else ("1", "2", "3", "ranks")
        tables = {name: table for name, table in tables.items() if name not in idle}
    pictures = write_figures(scores, orders(scores), forms, notify)
    # The paper's question in one picture, if the run has it.
    leading = sorted(pictures, key=lambda picture: picture.stem != "noise")[:1] if tested.rows else []
    page = _template().render(
        name=results.name,
        design=(
            f"{counted(len(scores.methods()), 'method')} on {counted(len(domains), 'domain')}, "
            f"by {notes.split_name(scores, domains)}."
        ),
        warnings=incompleteness(scores),
        summaries=described,
        findings=remarks,
        caveats=notes.caveats(scores, domains),
        notices=results.notices,
        tables=tables,
        paper=opening(tested) if tested.rows else None,
        leading=leading,
        pictures=[picture for picture in pictures if picture not in leading],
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
    environment.filters["png_size"] = lambda content: struct.unpack_from(">II", content, 16)
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
