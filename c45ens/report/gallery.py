"""Which figures a report holds: the paper's nine where the run has their domains, and some for any run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from c45ens.analysis.claims.evidence import domain_labels, method_labels
from c45ens.analysis.claims.facts import NOISE, PAPER_METHODS
from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError
from c45ens.common.files import write_atomically
from c45ens.report.figures import FIGURES
from c45ens.report.figures.canvas import styled
from c45ens.report.figures.choices import NotApplicable

FOLDER = "figures"
# Figures 4 to 9: kind, domain and noise rate.
PAPER_DIAGRAMS = (
    ("kappa", "sick", 0.0),
    ("kappa", "splice", 0.0),
    ("kappa", "sick", NOISE),
    ("kappa", "segment", 0.0),
    ("kappa", "segment", NOISE),
    ("weights", "sick", NOISE),
)
MOST_DOMAINS = 4  # with figures of their own

Order = tuple[str, str, dict[str, Any]]  # file stem, kind of figure, its options


@dataclass(frozen=True)
class Picture:
    stem: str
    title: str
    notes: Sequence[str]
    png: bytes


def _paper_figures(scores: Scores) -> Iterator[Order]:
    domains, methods = domain_labels(scores.results), method_labels(scores)
    if len(methods) < len(PAPER_METHODS):
        return
    bagging, randomization, boosting = methods["bagging"], methods["randomization"], methods["boosting"]
    clean = scores.domains(0.0)
    if len(clean) > 1 and set(clean) <= set(domains.values()):
        yield "figure-1", "kohavi", {"methods": [randomization, bagging]}
        yield "figure-2", "kohavi", {"methods": [randomization, boosting]}
        yield "figure-3", "size", {"methods": [randomization, bagging]}
    for number, (kind, domain, noise) in enumerate(PAPER_DIAGRAMS, start=4):
        if domains.get(domain) in scores.domains(noise):
            shown = [bagging, randomization, boosting] if kind == "kappa" else [boosting]
            yield f"figure-{number}", kind, {"domains": [domains[domain]], "noise": noise, "methods": shown}


def orders(scores: Scores) -> list[Order]:
    """The paper's figures, then one or a few of each kind that they leave out."""
    paper = list(_paper_figures(scores))
    rates = scores.noises()
    ends = dict.fromkeys([rates[0], rates[-1]])
    examples = scores.noise_domains()[:MOST_DOMAINS]
    others: list[Order] = [
        *((f"ranks-{rate:g}", "ranks", {"noise": rate}) for rate in ends),
        ("noise", "noise", {}),
        ("kohavi", "kohavi", {}),
        ("labels", "labels", {}),
        (
            "convergence",
            "convergence",
            {"domains": [one for one in examples if rates[0] in scores.noises(one)]},
        ),
        # Files are numbered, since a domain's label need not be fit for a file name.
        *(
            (f"kappa-{number}-{rate:g}", "kappa", {"domains": [domain], "noise": rate})
            for number, domain in enumerate(examples, start=1)
            for rate in ends
        ),
        ("weights", "weights", {}),
    ]
    drawn = {kind for _, kind, _ in paper}
    return [*paper, *(order for order in others if order[1] not in drawn)]


def write_figures(scores: Scores, forms: Sequence[str], notify: Callable[[str], None]) -> list[Picture]:
    """Write each figure that applies to the run, as PNG and in `forms`."""
    folder = scores.results.folder / FOLDER
    folder.mkdir(exist_ok=True)
    pictures = []
    for stem, kind, options in orders(scores):
        with styled():
            try:
                plot = FIGURES[kind](scores, **options)
            except NotApplicable:
                continue
            except InputError as error:
                notify(f"Left out {stem}: {error}")
                continue
            files = {form: plot.encode(form) for form in dict.fromkeys(["png", *forms])}
        for form, content in files.items():
            write_atomically(folder / f"{stem}.{form}", content)
        pictures.append(Picture(stem, plot.title, plot.notes, files["png"]))
    return pictures
