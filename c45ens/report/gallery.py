"""Which figures a report holds: the paper's nine where the run has their domains, and some for any run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError, Message
from c45ens.common.files import write_atomically
from c45ens.report.figures import FIGURES, FigureSpec
from c45ens.report.figures.canvas import Plot, styled
from c45ens.report.figures.choices import NotApplicable
from c45ens.report.figures.columns import importances, top_of_tree
from c45ens.report.paper.figures import paper_figures

FOLDER = "figures"
MAX_DOMAINS = 4  # with figures of their own
DRAWERS: Mapping[str, Callable[..., Plot]] = {**FIGURES, "importances": importances, "tree": top_of_tree}


@dataclass(frozen=True)
class Picture:
    stem: str
    title: str
    notes: Sequence[str]
    png: bytes


def orders(scores: Scores) -> list[FigureSpec]:
    """The paper's figures, then one or a few of each kind that they leave out."""
    paper = list(paper_figures(scores))
    rates = scores.noises()
    ends = dict.fromkeys([rates[0], rates[-1]])
    examples = scores.noise_domains()[:MAX_DOMAINS]
    cleanest = scores.domains(rates[0])
    others: list[FigureSpec] = [
        *((f"ranks-{rate:g}", "ranks", {"noise": rate}) for rate in ends),
        ("noise", "noise", {}),
        *([("kohavi", "kohavi", dict[str, Any]())] if len(cleanest) > 1 else []),
        ("labels", "labels", {}),
        ("convergence", "convergence", {"domains": [one for one in examples if one in cleanest]}),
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


def domain_orders(domain: str, number: int, noise: float) -> list[FigureSpec]:
    """The figures that describe one of a user's own domains."""
    chosen = {"domains": [domain], "noise": noise}
    return [
        *((f"{kind}-{number}", kind, chosen) for kind in ("roc", "calibration")),
        *((f"{kind}-{number}", kind, {"domain": domain}) for kind in ("importances", "tree")),
    ]


def write_figures(
    scores: Scores, wanted: Iterable[FigureSpec], forms: Sequence[str], notify: Callable[[Message], None]
) -> list[Picture]:
    """Write each wanted figure that applies to the run, as PNG and in `forms`."""
    folder = scores.results.folder / FOLDER
    folder.mkdir(exist_ok=True)
    pictures = []
    for stem, kind, options in wanted:
        with styled():
            try:
                plot = DRAWERS[kind](scores, **options)
            except NotApplicable:
                continue
            except InputError as error:
                for message in error.messages:
                    notify(message.at(f"Left out {stem}"))
                continue
            files = {form: plot.encode(form) for form in dict.fromkeys(["png", *forms])}
        for form, content in files.items():
            write_atomically(folder / f"{stem}.{form}", content)
        pictures.append(Picture(stem, plot.title, plot.notes, files["png"]))
    return pictures
