"""The paper's nine figures, for a run that has their methods and domains."""

from collections.abc import Iterator

from c45ens.analysis.scores import Scores
from c45ens.report.paper.evidence import domain_labels, method_labels
from c45ens.report.paper.facts import NOISE, PAPER_METHODS
from c45ens.report.view import FigureSpec

# Figures 4 to 9: the view, domain and noise rate.
DIAGRAMS = (
    ("kappa", "sick", 0.0),
    ("kappa", "splice", 0.0),
    ("kappa", "sick", NOISE),
    ("kappa", "segment", 0.0),
    ("kappa", "segment", NOISE),
    ("weights", "sick", NOISE),
)


def paper_figures(scores: Scores) -> Iterator[FigureSpec]:
    domains, methods = domain_labels(scores.results), method_labels(scores)
    if len(methods) < len(PAPER_METHODS):
        return
    bagging, randomization, boosting = methods["bagging"], methods["randomization"], methods["boosting"]
    clean = scores.domains(0.0)
    if len(clean) > 1 and set(clean) <= set(domains.values()):
        yield FigureSpec("figure-1", "kohavi", {"methods": [randomization, bagging]})
        yield FigureSpec("figure-2", "kohavi", {"methods": [randomization, boosting]})
        yield FigureSpec("figure-3", "size", {"methods": [randomization, bagging]})
    for number, (name, domain, noise) in enumerate(DIAGRAMS, start=4):
        if domains.get(domain) in scores.domains(noise):
            shown = [bagging, randomization, boosting] if name == "kappa" else [boosting]
            options = {"domains": [domains[domain]], "noise": noise, "methods": shown}
            yield FigureSpec(f"figure-{number}", name, options)
