"""Which figures the page holds, and writing them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from c45ens.analysis.scores import Scores
from c45ens.common.errors import InputError, Message
from c45ens.common.files import write_atomically
from c45ens.report.canvas import styled
from c45ens.report.catalogue import all_figures
from c45ens.report.paper.figures import paper_figures
from c45ens.report.view import FigureSpec, NotApplicable

FOLDER = "figures"


@dataclass(frozen=True)
class Picture:
    stem: str
    title: str
    notes: Sequence[str]
    png: bytes


def page_figures(scores: Scores) -> list[FigureSpec]:
    """The paper's figures, and then the `on_page` figures of the views that those do not use."""
    specs = list(paper_figures(scores))
    in_paper = {spec.name for spec in specs}
    for name, view in all_figures().items():
        if name not in in_paper:
            specs += [FigureSpec(name + ending, name, options) for ending, options in view.on_page(scores)]
    return specs


def summary_figures(domain: str, number: int, noise: float) -> list[FigureSpec]:
    """The figures that describe one of a user's own domains.

    Their files bear its `number`, since its label may not be a valid file name.
    """
    options = {"domains": [domain], "noise": noise}
    names = [name for name, view in all_figures().items() if view.in_summary]
    return [FigureSpec(f"{name}-{number}", name, options) for name in names]


def write_figures(
    scores: Scores, wanted: Iterable[FigureSpec], forms: Sequence[str], notify: Callable[[Message], None]
) -> list[Picture]:
    """Write each wanted figure that applies to the run, as PNG and in `forms`."""
    folder = scores.results.folder / FOLDER
    folder.mkdir(exist_ok=True)
    pictures = []
    for stem, name, options in wanted:
        with styled():
            try:
                plot = all_figures()[name](scores, **options)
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
