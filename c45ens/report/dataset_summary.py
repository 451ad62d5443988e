"""What a report opens with for a user's own data: the baseline, every metric, the columns and a tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from c45ens.analysis.scores import Scores
from c45ens.common.errors import Message
from c45ens.experiment.folder.trees import own_domains, tree_path
from c45ens.report.gallery import Picture, domain_orders, write_figures
from c45ens.report.table import Table
from c45ens.report.tables.one_domain import classes_table, confusion_table, metrics_table, verdicts

MAX_CONFUSED = 30  # classes; a larger matrix cannot be read


@dataclass(frozen=True)
class DatasetSummary:
    domain: str
    noise: float
    verdicts: list[str]
    metrics: Table
    pictures: list[Picture]
    details: dict[str, Table]
    notes: list[str]


def summaries(
    scores: Scores, forms: Sequence[str], notify: Callable[[Message], None]
) -> Iterator[DatasetSummary]:
    """Of the user's own domains, or of a run's only one, each at its lowest noise rate."""
    own = own_domains(scores.results.design)
    for number, domain in enumerate(scores.domains() if len(scores.domains()) == 1 else own, start=1):
        noise = scores.find_noise(None, domain)
        if not any(scores.get(domain, noise, method) for method in scores.methods()):
            continue
        metrics = metrics_table(scores, domain, noise)
        details = {"classes": classes_table(scores, domain, noise)}
        if len(scores.results.domains[domain].classes) <= MAX_CONFUSED:
            details["confusion"] = confusion_table(scores, domain, noise)
        lacks_tree = domain in own and not tree_path(scores.results.folder, domain).is_file()
        yield DatasetSummary(
            domain,
            noise,
            verdicts(scores, domain, noise),
            metrics,
            write_figures(scores, domain_orders(domain, number, noise), forms, notify),
            {
                name: replace(table, notes=[note for note in table.notes if note not in metrics.notes])
                for name, table in details.items()
            },
            ["These results hold no tree or importances. Run the config again to store them."] * lacks_tree,
        )
