"""The paper's nine figures, for a run that has their methods and domains."""

from collections.abc import Iterator

from c45ens.analysis.scores import PAPER_METHODS, Scores
from c45ens.report.paper.facts import NOISE, PAPER
from c45ens.report.paper.publications import DIETTERICH, domain_labels
from c45ens.report.view import FigureSpec

# Figures 4 to 9: the view, domain and noise rate.
DIAGRAMS = (
    *(("kappa", figure["domain"], figure["noise"]) for figure in PAPER["diagrams"]),
    ("weights", "sick", NOISE),
)


def printed_error_axis(scores: Scores, domain: str, noise: float) -> float | None:
    """Where the error axis ends, if this is the paper's study and the paper has that kappa-error diagram."""
    if scores.is_papers_study:
        labels = domain_labels(scores)
        for figure in PAPER["diagrams"]:
            if (labels.get(figure["domain"]), figure["noise"]) == (domain, noise):
                return float(figure["error_axis"])
    return None


def paper_figures(scores: Scores) -> Iterator[FigureSpec]:
    domains, methods = domain_labels(scores), DIETTERICH.method_labels(scores)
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
