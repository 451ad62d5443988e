"""The domains of a run."""

from c45ens.report import notes
from c45ens.report.table import Column, Table, tabulate
from c45ens.report.view import ResultSlice, table_view


@table_view(
    "domains",
    "The size of each domain, how it was split, and whether it stands in for the paper's.",
    order=90,
    written_by_run=True,
)
def domains_table(chosen: ResultSlice) -> Table:
    infos = {domain: chosen.scores.results.domains[domain] for domain in chosen.domains}
    columns: list[Column[str]] = [
        Column("domain", lambda domain: domain, lambda domain: notes.domain_name(chosen.scores, domain)),
        Column("rows", lambda domain: infos[domain].n_rows, "{:,}".format),
        Column("classes", lambda domain: len(infos[domain].classes), "{:,}".format),
        Column("non-majority", lambda domain: infos[domain].non_majority, "{:,}".format),
        Column("split", lambda domain: infos[domain].design),
        Column(None, lambda domain: infos[domain].stand_in or "", field="stand_in"),
    ]
    remarks = [
        "Non-majority counts the training cases outside the largest class.",
        *(f"The target of {name} is {info.target!r}." for name, info in infos.items() if info.target),
        *(f"{notes.STAND_IN} {name}: {info.stand_in}" for name, info in infos.items() if info.stand_in),
    ]
    return tabulate("The domains", infos, columns, remarks)
