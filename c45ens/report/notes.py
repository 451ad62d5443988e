"""The sentences that tables, figures and the page share: what was measured, and what to beware of."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, Self

from c45ens.analysis.metrics import ERROR, Metric
from c45ens.analysis.ranking import Rankings
from c45ens.analysis.scores import Scores
from c45ens.analysis.significance import LEVEL, find_test
from c45ens.common.wording import counted, listed, percent
from c45ens.report.table import NumberStyle

STAND_IN = "†"
GAP = "missing"
PEEK = (
    "Pruned or unpruned trees were chosen by their error on the test data, as in the paper, "
    "which flatters the error rates."
)
INPUTS = {
    "frame": "the table as it is, in a DataFrame",
    "numbers": "one-hot, imputed and standardized numbers",
    "unscaled": "one-hot, imputed, unscaled numbers",
}


NoteKind = Literal["other", "peek", "stand-in", "summary", "departure"]


class Note(str):
    """A sentence under a table or figure, with a kind for whoever must pick it out from the others."""

    kind: NoteKind

    def __new__(cls, text: str, kind: NoteKind = "other") -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note


def of_kind(remarks: Iterable[str], kind: NoteKind) -> list[str]:
    """Those of a table's or figure's notes that have this kind."""
    return [remark for remark in remarks if isinstance(remark, Note) and remark.kind == kind]


def p_value(p: float) -> str:
    digits = 4 if round(p, 3) == LEVEL else 3  # so that a reader sees on which side it lies
    return "p < 0.001" if p < 0.001 else f"p = {p:.{digits}f}"


def number_or_gap(value: float, style: NumberStyle) -> str:
    return GAP if math.isnan(value) else style.number(value)


def at_noise(noise: float) -> str:
    return f"with {percent(noise)} label noise" if noise else "without added noise"


def by_metric(scores: Scores) -> str:
    """For a title, in which error goes without saying."""
    return "" if scores.metric is ERROR else f" by {scores.metric.noun}"


def domain_name(scores: Scores, domain: str) -> str:
    return domain + STAND_IN if scores.results.domains[domain].stand_in else domain


def heading(scores: Scores, method: str) -> str:
    """A method's label; but in the paper's study the paper's name for it, unless the user gave another."""
    info = scores.results.methods[method]
    return info.title if scores.is_papers_study and method == info.name else method


def departure_notes(clauses: Sequence[str]) -> list[Note]:
    """How a run departs from a paper's protocol, if it does."""
    return [Note(f"Unlike in the paper: {'; '.join(clauses)}.", "departure")] if clauses else []


def stand_in_notes(scores: Scores, domains: Iterable[str]) -> list[str]:
    names = [domain for domain in domains if scores.results.domains[domain].stand_in]
    return [f"{STAND_IN} Stand-in for the paper's data: {listed(names)}."] if names else []


def without_mark(stand_in_note: str) -> str:
    """For where no name carries the mark that the note would explain."""
    return stand_in_note.removeprefix(f"{STAND_IN} ")


def peek_notes(scores: Scores) -> list[str]:
    """A warning, if the pruning was chosen on the test data."""
    return [PEEK] if scores.results.config.pruning == "best-on-test" else []


def gap_notes(
    scores: Scores, domains: Iterable[str], noises: Iterable[float], methods: Sequence[str] = ()
) -> list[str]:
    """One note per reason for which results are missing: those of `methods`, or of any."""
    wanted, rates = set(domains), set(noises)
    places: dict[str, list[str]] = {}
    for (domain, noise, method), reason in scores.gaps.items():
        if domain in wanted and noise in rates and (method in methods or not methods):
            place = series_name(domain, noise, method)
            places.setdefault(reason.strip().partition("\n")[0][:200], []).append(place)
    notes = [f"Missing: {listed(where, 4)} ({reason})." for reason, where in places.items()]
    return notes if len(notes) <= 5 else [*notes[:4], "More results are missing: run.json lists them all."]


def noisy_too(scores: Scores, noise: float) -> str:
    """A sentence to append, with its leading space, if the test labels have noise.

    If they are clean, `noise_notes` says so.
    """
    noisy = noise and scores.results.config.evaluation.test_labels == "noisy"
    return " The test labels are noisy too." if noisy else ""


def noise_notes(scores: Scores, domains: Sequence[str], noises: Sequence[float]) -> list[str]:
    """How the noise differs from the paper's."""
    infos = [scores.results.domains[domain] for domain in domains]
    kinds = sorted({info.noise_kind for info in infos if any(rate in noises for rate in info.noise if rate)})
    remarks = []
    if len(kinds) > 1:
        remarks.append(f"Several kinds of noise are mixed here: {listed(kinds)}.")
    elif kinds not in ([], ["uniform"]):
        remarks.append(f"The kind of noise is {kinds[0]}.")
    if kinds and scores.results.config.evaluation.test_labels == "clean":
        remarks.append("Test labels have no added noise.")
    return remarks


def weight_notes(scores: Scores, domains: Sequence[str]) -> list[str]:
    weighted = [domain for domain in domains if scores.results.domains[domain].weights == "relative"]
    return [f"On {listed(weighted)}, each row counts by its weight over the mean weight."] if weighted else []


def too_few_domains(found: Rankings) -> list[str]:
    """A warning, if no scores at all could have told two of these methods apart."""
    if not found.testable or len(found.domains) >= found.fewest_domains:
        return []
    return [
        f"{len(found.domains)} domains are too few to tell any two of {len(found.methods)} methods apart: "
        f"Wilcoxon's test with Holm's adjustment needs at least {found.fewest_domains}."
    ]


def input_notes(scores: Scores, methods: Sequence[str]) -> list[str]:
    """What form of the table each rival was given."""
    given: dict[str, list[str]] = {}
    for method in methods:
        if kind := scores.results.methods[method].settings.input:
            given.setdefault(kind, []).append(method)
    return [f"Input of {listed(some, len(some))}: {INPUTS[kind]}." for kind, some in given.items()]


def one_tree_notes(
    scores: Scores, domains: Sequence[str], noises: Sequence[float], methods: Sequence[str]
) -> list[str]:
    """Where a method that was meant to be an ensemble had one member."""
    ensembles = [method for method in methods if (scores.results.methods[method].size or 0) > 1]
    places = [
        f"{series_name(domain, noise, method)} ({alone} of {counted(score.members.size, 'split')})"
        for method, domain, noise in product(ensembles, domains, noises)
        if (score := scores.get(domain, noise, method)) and (alone := int((score.members == 1).sum()))
    ]
    return [f"Stopped at one tree, so no ensemble there: {listed(places, 6)}."] if places else []


def series_name(domain: str, noise: float, method: str) -> str:
    """As in "bagging on sick at 20% noise"."""
    return f"{method} on {domain}" + (f" at {percent(noise)} noise" if noise else "")


def caveats(
    scores: Scores, domains: Sequence[str], noises: Iterable[float] = (), methods: Sequence[str] = ()
) -> list[Note]:
    """The warnings that go with any summary of these domains. By default, at all rates, of all methods."""
    rates = list(noises) or scores.noises()
    methods = methods or scores.methods()
    return [
        *map(Note, scores.metric.notes),
        *(Note(text, "peek") for text in peek_notes(scores)),
        *map(Note, noise_notes(scores, domains, rates)),
        *map(Note, weight_notes(scores, domains)),
        *map(Note, input_notes(scores, methods)),
        *map(Note, one_tree_notes(scores, domains, rates, methods)),
        *(Note(text, "stand-in") for text in stand_in_notes(scores, domains)),
        *map(Note, gap_notes(scores, domains, rates, methods)),
    ]


def zero_variance_notes(domains: Iterable[str]) -> list[str]:
    names = sorted(set(domains))
    note = (
        f"On {listed(names)}, a difference that is the same in every split counts as significant; "
        "the test has no variance to judge it by."
    )
    return [note] if names else []


def _by_design(scores: Scores, domains: Sequence[str], cross_validated: str, held_out: str) -> str:
    """One of two phrases, or both if some of the domains are cross-validated and some have a test set."""
    holdouts = [domain for domain in domains if scores.results.domains[domain].design == "holdout"]
    if not holdouts or cross_validated == held_out:
        return cross_validated
    if len(holdouts) == len(domains):
        return held_out
    return f"{cross_validated} ({held_out} for {listed(holdouts)})"


def split_name(scores: Scores, domains: Sequence[str]) -> str:
    """How the domains were divided into training and test cases, in words."""
    evaluation = scores.results.config.evaluation
    repeats = f"{evaluation.repeats} repeats of " if evaluation.repeats > 1 else ""
    kinds: dict[str, list[str]] = {}
    for domain in domains:
        if (info := scores.results.domains[domain]).design == "cv":
            kinds.setdefault(_folds_name(evaluation.folds, info.group, info.order), []).append(domain)
    names = [f"{name} for {listed(some)}" for name, some in kinds.items()] if len(kinds) > 1 else list(kinds)
    return repeats + _by_design(
        scores, domains, listed(names) or _folds_name(evaluation.folds), "a train/test split"
    )


def _folds_name(n_folds: int, group: str | None = None, order: str | None = None) -> str:
    if order is not None:
        return f"{n_folds} forward folds by {order!r}"
    return f"stratified {n_folds}-fold cross-validation" + ("" if group is None else f" grouped by {group!r}")


def name_of_test(scores: Scores, domains: Sequence[str], test: str, metric: Metric | None = None) -> str:
    """What a significance test is called on these domains. On one with a test set, another test runs."""
    found = find_test(test)
    held_out = (
        found.holdout_title if (metric or scores.metric) is ERROR else "paired t test on the test cases"
    )
    return _by_design(scores, domains, found.title, held_out or found.title)
