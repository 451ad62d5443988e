"""What a report opens with for a user's own data: the baseline, every metric, the columns and a tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from c45ens.analysis.scores import Scores
from c45ens.common.errors import Message
from c45ens.experiment.folder.trees import own_domains, tree_path
from c45ens.report.gallery import Picture, summary_figures, write_figures
from c45ens.report.table import Table
from c45ens.report.tables.one_domain import classes_table, confusion_table, metrics_table
from c45ens.report.verdict import Verdict

MAX_CONFUSION_CLASSES = 30  # a larger matrix cannot be read


@dataclass(frozen=True)
class DatasetSummary:
    domain: str
    noise: float
    verdict: list[str]
    metrics: Table
    pictures: list[Picture]
    details: dict[str, Table]
    notes: list[str]


def summaries(
    scores: Scores, forms: Sequence[str], notify: Callable[[Message], None]
) -> Iterator[DatasetSummary]:
    """Of the user's own domains, or of a run's only one, each at its lowest noise rate."""
    own = own_domains(scores.results.design)
    domains = scores.domains() if len(scores.domains()) == 1 else own
    for number, domain in enumerate(domains, start=1):
        noise = scores.find_noise(None, domain)
        if not any(scores.get(domain, noise, method) for method in scores.methods()):
            continue
        metrics = metrics_table(scores, domains=[domain], noise=noise)
        views = [classes_table]
        if len(scores.results.domains[domain].classes) <= MAX_CONFUSION_CLASSES:
            views.append(confusion_table)
        details = {}
        for view in views:
            table = view(scores, domains=[domain], noise=noise)
            not_yet_said = [note for note in table.notes if note not in metrics.notes]
            details[view.name] = replace(table, notes=not_yet_said)
        remarks = []
        if domain in own and not tree_path(scores.results.folder, domain).is_file():
            remarks.append("These results hold no tree or importances. Run the config again to store them.")
        yield DatasetSummary(
            domain=domain,
            noise=noise,
            verdict=Verdict.on(scores, domain, noise).opening(),
            metrics=metrics,
            pictures=write_figures(scores, summary_figures(domain, number, noise), forms, notify),
            details=details,
            notes=remarks,
        )
