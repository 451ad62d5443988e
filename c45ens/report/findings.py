"""What a run found, in plain sentences."""

from collections.abc import Container, Iterator

import numpy as np

from c45ens.analysis.comparison import count_wins, surviving_wins
from c45ens.analysis.ranking import Rankings, rank_methods
from c45ens.analysis.scores import Scores
from c45ens.common.wording import counted, listed, percent
from c45ens.report import notes
from c45ens.report.verdict import Verdict

MAX_OPPONENTS = 5  # of a single tree, in one sentence


def incompleteness(scores: Scores) -> list[str]:
    """A warning, if any cell is missing."""
    if not scores.results.missing:
        return []
    missing = counted(len(scores.results.missing), "cell")
    return [f"This run is incomplete: {missing} failed or did not run, and the tables show the gaps."]


def findings(scores: Scores, summarized: Container[tuple[str, float]] = ()) -> list[str]:
    """The findings at the lowest and the highest noise rate.

    `summarized` holds each (domain, rate) whose assessment the page gives already, so that none is repeated.
    """
    remarks = []
    for noise in scores.extreme_noises():
        found, opening = rank_methods(scores, noise), notes.at_noise(noise).capitalize()
        if len(found.domains) > 1:
            remarks.append(f"{opening} and by error, {_leader(found)}")
        elif found.domains and (found.domains[0], noise) not in summarized:
            sentences = " ".join(Verdict.on(scores, found.domains[0], noise).opening())
            remarks.append(f"{opening}, on {notes.domain_name(scores, found.domains[0])}: {sentences}")
        remarks += [f"{opening}, {sentence}" for sentence in _against_one_tree(scores, noise)]
    return [*remarks, *_cost_of_noise(scores)]


def _leader(found: Rankings) -> str:
    """Which method ranks first, and which of the others differ from it."""
    best, *others = found.methods
    place = f"over {len(found.domains)} domains"
    if not others:
        return f"{best} has a mean error rate of {found.losses.mean():.1%} {place}."
    best_rank = f"the best mean rank {place}, {found.mean_ranks[0]:.2f} among {len(found.methods)} methods"
    apart = [other for at, other in enumerate(others, start=1) if found.differ(0, at)]
    test = "Friedman's test with Wilcoxon-Holm"
    leaders = [
        method
        for method, rank in zip(found.methods, found.mean_ranks, strict=True)
        if np.isclose(rank, found.mean_ranks[0])
    ]
    lead = f"{best} has {best_rank}." if len(leaders) == 1 else f"{listed(leaders)} share {best_rank}."
    if too_few := notes.too_few_domains(found):
        return " ".join([lead, *too_few])
    if not apart:
        return f"{lead} By {test}, no other method differs significantly from {best}."
    tied = [other for other in others if other not in apart]
    rest = f", but not from {listed(tied)}" if tied else ""
    return f"{lead} By {test}, {best} differs significantly from {listed(apart)}{rest}."


def _against_one_tree(scores: Scores, noise: float) -> Iterator[str]:
    """The wins and losses against plain C4.5 of the methods that do best against it."""
    domains, trees = scores.domains(noise), scores.reference_tree()
    if len(domains) < 2 or not trees:
        return
    tree = trees[0]
    every = {
        method: count_wins(scores, domains, noise, method, tree)
        for method in scores.methods()
        if method != tree
    }
    compared = [(method, found) for method, found in every.items() if found.wins or found.losses]
    best = sorted(compared, key=lambda item: len(item[1].losses) - len(item[1].wins))[:MAX_OPPONENTS]
    if not best:
        if any(found.ties for found in every.values()):
            yield f"no method differs significantly from a single tree ({tree}) on any domain."
        return
    records = "; ".join(
        f"{method} wins {len(found.wins)} and loses {len(found.losses)}" for method, found in best
    )
    wins = sum(len(found.wins) for _, found in best)
    text = f"against a single tree ({tree}) on {len(domains)} domains: {records}."
    if len(best) < len(every):
        text += " The tables have the other methods."
    if scores.test == "corrected-t":
        text += f" That is by the {notes.name_of_test(scores, domains, scores.test)}."
    elif wins:
        surviving = sum(surviving_wins(scores, noise, method, tree, found.wins) for method, found in best)
        text += f" The stricter Nadeau-Bengio test leaves {surviving} of the {counted(wins, 'win')}."
    yield text


def _cost_of_noise(scores: Scores) -> Iterator[str]:
    """Which methods' errors rise least and most from the lowest noise rate to the highest."""
    low, high = scores.noises()[0], scores.noises()[-1]
    methods = rank_methods(scores, high).methods
    domains = scores.complete(scores.complete(scores.domains(), low, methods), high, methods)
    if low == high or len(methods) < 2 or not domains:
        return
    rises = {
        method: float(
            np.mean([scores[one, high, method].error - scores[one, low, method].error for one in domains])
        )
        for method in methods
    }
    least, *_, most = sorted(rises, key=rises.__getitem__)
    yield (
        f"From {percent(low)} to {percent(high)} noise, the mean error on "
        f"{counted(len(domains), 'domain')} goes up least for {least} "
        f"({rises[least] * 100:+.1f} points) and most for {most} ({rises[most] * 100:+.1f})."
    ) + (" Part of that is the noise in the test labels." if notes.noisy_too(scores, high) else "")
