"""Which domains and methods a figure shows: those that the user names, or sensible ones."""

from collections.abc import Callable, Sequence

from c45ens.analysis.scores import Score, Scores
from c45ens.common.errors import InputError, Option
from c45ens.ensembles import METHODS, Method
from c45ens.report import notes

PAPER_EXAMPLE = "sick"  # the domain of the paper's first diagrams


class NotApplicable(InputError):
    """The run holds nothing that this figure could show."""


def one_domain(scores: Scores, names: Sequence[str], candidates: Sequence[str]) -> str:
    if len(names) > 1:
        raise InputError("This figure shows one domain at a time.", "Give ", Option("domains"), " once.")
    if names:
        return scores.find_domains(names)[0]
    return PAPER_EXAMPLE if PAPER_EXAMPLE in candidates else candidates[0]


def having(scores: Scores, trait: Callable[[Method], bool]) -> list[str]:
    """The run's methods that have a trait. A rival, or a method that is no longer installed, has none."""
    declared = {label: METHODS.get(scores.results.methods[label].name) for label in scores.methods()}
    return [label for label, method in declared.items() if method and trait(method)]


def present(scores: Scores, domain: str, noise: float, methods: Sequence[str]) -> list[Score]:
    return [score for method in methods if (score := scores.get(domain, noise, method))]


def lacking(scores: Scores, message: str, domains: Sequence[str], noise: float) -> NotApplicable:
    """A refusal, with any missing results that may be its cause."""
    return NotApplicable(" ".join([message, *notes.gap_notes(scores, domains, [noise])]))
