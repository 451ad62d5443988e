"""The tables by name, and their files in a result folder."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from c45ens.analysis.metrics import ERROR
from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.experiment.folder.results import Results
from c45ens.report.paper.tables import claims_table, rules_table
from c45ens.report.table import SUFFIXES, Table, render
from c45ens.report.tables.numbered import table_1, table_2, table_3
from c45ens.report.tables.one_domain import chosen_confusion, classes_table, metrics_table
from c45ens.report.tables.rankings import domains_table, pairs_table, ranks_table
from c45ens.report.tables.versus import spread_table, versus_table, versus_wins_table

FOLDER = "tables"

# Each takes a run's Scores, and as keywords the options of `c45ens table` that it obeys.
# It raises InputError if it does not apply to the run. The first line of its docstring is its help.
TABLES: Mapping[str, Callable[..., Table]] = {
    "1": table_1,
    "2": table_2,
    "3": table_3,
    "ranks": ranks_table,
    "pairs": pairs_table,
    "metrics": metrics_table,
    "classes": classes_table,
    "confusion": chosen_confusion,
    "domains": domains_table,
    "claims": claims_table,
    "rules": rules_table,
    "spread": spread_table,
    "versus": versus_table,
    "versus-wins": versus_wins_table,
}
TAKE_A_METRIC = ("1", "2", "3", "ranks", "pairs", "spread", "versus", "versus-wins")
WRITTEN_BY_RUN = ("1", "2", "3", "ranks", "pairs", "domains")


def _stem(name: str) -> str:
    return f"table-{name}" if name.isdigit() else name


def make_table(name: str, scores: Scores, **options: Any) -> Table:
    """Its key holds the options too, so that two views of one table can stand in one document."""
    metric = [] if scores.metric is ERROR else [scores.metric.name]
    chosen = [option if value is True else str(value) for option, value in sorted(options.items())]
    return replace(TABLES[name](scores, **options), key=" ".join([_stem(name), *metric, *chosen]))


def write_tables(results: Results, names: Iterable[str] = WRITTEN_BY_RUN) -> dict[str, Table]:
    """Write those of the named tables that apply to the run, in every format."""
    scores, folder = Scores(results), results.folder / FOLDER
    folder.mkdir(exist_ok=True)
    written = {}
    for name in names:
        paths = {form: folder / f"{_stem(name)}{suffix}" for form, suffix in SUFFIXES.items()}
        try:
            written[name] = make_table(name, scores)
        except InputError:
            for path in paths.values():
                path.unlink(missing_ok=True)  # it could only be another run's
            continue
        for form, path in paths.items():
            write_atomically(path, render(written[name], form))
    return written
