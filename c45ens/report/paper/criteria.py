"""The criteria that give each of the paper's claims a verdict.

All but the last two were fixed before any result was seen, and none may be tuned to one. A criterion's
docstring is its statement, which `c45ens table rules` prints.
"""

from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from c45ens.analysis.comparison import Count
from c45ens.analysis.ranking import mean_ranks
from c45ens.report.paper.facts import ALL_DOMAINS, ENSEMBLES, NOISE, NOISE_DOMAINS, PAPER, Evidence


class ClaimVerdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "partly"
    FAILS = "does not hold"
    NOT_TESTED = "not tested"


class Judgement(NamedTuple):
    ours: str
    verdict: ClaimVerdict


def _judge(ours: str, *, holds: bool, partly: bool) -> Judgement:
    if holds:
        return Judgement(ours, ClaimVerdict.HOLDS)
    return Judgement(ours, ClaimVerdict.PARTLY if partly else ClaimVerdict.FAILS)


def _count(run: Evidence, domains: Sequence[str], noise: float, method: str, opponent: str) -> Count:
    return Count.of([run.outcome[domain, noise, method, opponent] for domain in domains])


def count(
    run: Evidence, domains: Sequence[str], noise: float, method: str, opponent: str, paper: Count
) -> Judgement:
    """Holds if wins, losses and ties are each within 4 of the paper's (2 on nine domains) and the same
    method leads. Partly if that method keeps half the paper's lead, or the counts are that close and
    neither leads. Where the paper has no leader: partly if the lead is at most 2, and holds if the
    counts are also that close."""
    ours = _count(run, domains, noise, method, opponent)
    # About twice the deviation between two reruns in which a third of the domains are coin tosses.
    tolerance = 4 if len(domains) == len(ALL_DOMAINS) else 2
    close = all(abs(one - other) <= tolerance for one, other in zip(ours, paper, strict=True))
    if paper.lead == 0:
        return _judge(str(ours), holds=close and abs(ours.lead) <= 2, partly=abs(ours.lead) <= 2)
    kept = ours.lead / paper.lead
    return _judge(str(ours), holds=close and kept > 0, partly=kept >= 0.5 or (close and kept >= 0))


def named_domains(run: Evidence, domains: Sequence[str], method: str, opponent: str) -> Judgement:
    """Holds if the error is lower on every named domain, and significantly on two thirds of them.
    Partly if it is lower on two thirds, and significantly higher on none."""
    lower = [run.error[domain, 0, method] < run.error[domain, 0, opponent] for domain in domains]
    outcomes = [run.outcome[domain, 0, method, opponent] for domain in domains]
    groups: dict[str, list[str]] = {"wins": [], "ahead": [], "level or behind": [], "loses": []}
    for domain, is_lower, outcome in zip(domains, lower, outcomes, strict=True):
        tie = "ahead" if is_lower else "level or behind"
        groups[{1: "wins", 0: tie, -1: "loses"}[outcome]].append(domain)
    unnamed = [domain for domain in ALL_DOMAINS if domain not in domains]
    groups["also wins"] = [one for one in unnamed if run.outcome.get((one, 0, method, opponent)) == 1]
    most = 2 * len(domains) / 3
    return _judge(
        "; ".join(f"{name}: {', '.join(members)}" for name, members in groups.items() if members),
        holds=all(lower) and outcomes.count(1) >= most,
        partly=sum(lower) >= most and -1 not in outcomes,
    )


def c45_never_wins(run: Evidence) -> Judgement:
    """Holds if C4.5 wins none of the 99 comparisons. Partly if it wins at most 2, as chance would allow."""
    wins = [
        f"{method} on {domain}"
        for method in ENSEMBLES
        for domain in ALL_DOMAINS
        if run.outcome[domain, 0, "c45", method] == 1
    ]
    ours = f"{len(wins)}: {', '.join(wins)}" if wins else "0"
    return _judge(ours, holds=not wins, partly=len(wins) <= 2)


def standing(
    run: Evidence, domains: Sequence[str], noise: float, method: str, among: Sequence[str], best: bool
) -> Judgement:
    """The best method has the best mean rank by error, and more wins than losses against each other one;
    the worst has the reverse. Holds if both are so, partly if one is."""
    errors = np.array([[run.error[domain, noise, name] for name in among] for domain in domains])
    mean_rank = dict(zip(among, mean_ranks(errors).tolist(), strict=True))
    others, sign = [name for name in among if name != method], 1 if best else -1
    counts = {other: _count(run, domains, noise, method, other) for other in others}
    by_rank = all(sign * (mean_rank[other] - mean_rank[method]) > 0 for other in others)
    by_wins = all(sign * result.lead > 0 for result in counts.values())
    order = ", ".join(f"{name} {mean_rank[name]:.2f}" for name in sorted(among, key=mean_rank.__getitem__))
    against = ", ".join(f"{result} against {other}" for other, result in counts.items())
    return _judge(f"mean ranks: {order}; {against}", holds=by_rank and by_wins, partly=by_rank or by_wins)


def level_or_slightly_ahead(run: Evidence) -> Judgement:
    """Holds if randomization's wins less its losses lie between -1 and 6; partly between -4 and 10."""
    ours = _count(run, ALL_DOMAINS, 0, "randomization", "bagging")
    return _judge(str(ours), holds=-1 <= ours.lead <= 6, partly=-4 <= ours.lead <= 10)


def close_under_noise(run: Evidence) -> Judgement:
    """Holds if the two tie on at least five of the nine domains; partly on at least three."""
    ours = _count(run, NOISE_DOMAINS, NOISE, "randomization", "bagging")
    return _judge(str(ours), holds=ours.ties >= 5, partly=ours.ties >= 3)


def wins_with_many_cases(run: Evidence) -> Judgement:
    """On the 11 domains with the most non-majority cases: partly if randomization has more wins than
    losses there; holds if they are also at least 80% of all its wins."""
    by_size = sorted(ALL_DOMAINS, key=run.non_majority.__getitem__, reverse=True)
    large, rest = (_count(run, part, 0, "randomization", "bagging") for part in (by_size[:11], by_size[11:]))
    return _judge(
        f"{large} on the 11 with most; {rest} on the rest",
        holds=large.lead > 0 and large.wins >= 4 * rest.wins,
        partly=large.lead > 0,
    )


def sonar_cuts(run: Evidence) -> Judgement:
    """Partly if both cut the error and randomization cuts more; holds if each cut is also within 10
    points of the paper's."""
    alone, paper = run.error["sonar", 0, "c45"], PAPER["sonar_cut"]
    cut = {method: 1 - run.error["sonar", 0, method] / alone if alone else 0 for method in paper}
    in_order = cut["randomization"] > cut["bagging"] > 0
    close = all(abs(cut[method] - paper[method]) <= 0.1 for method in paper)
    return _judge(
        " and ".join(f"{share:.0%}" for share in cut.values()), holds=in_order and close, partly=in_order
    )


def pruning_matters(run: Evidence, method: str) -> Judgement:
    """Holds if the number of domains is within 2 of the paper's, or 30% if that is more; partly within
    twice that."""
    ours = sum(run.pruning_matters[domain, 0, method] for domain in ALL_DOMAINS)
    paper = PAPER["pruning_matters"][method]
    distance, tolerance = abs(ours - paper), max(2, 3 * paper / 10)
    return _judge(str(ours), holds=distance <= tolerance, partly=distance <= 2 * tolerance)


def asterisks(run: Evidence, method: str) -> Judgement:
    """Holds if we choose as the paper did on at least 25 of the 33 domains; partly on at least 22, which
    a coin would reach once in 25 tries."""
    ours = {domain: run.pruned[domain, 0, method] for domain in ALL_DOMAINS}
    same = sum(pruned == (method in PAPER["pruned"][domain]) for domain, pruned in ours.items())
    return _judge(f"{sum(ours.values())}; same choice on {same} of 33", holds=same >= 25, partly=same >= 22)


def _share_converged(run: Evidence, method: str) -> float:
    sizes = [size for domain in ALL_DOMAINS for size in run.converged_at[domain, 0, method]]
    return fmean(size <= PAPER["converged_within"][method] for size in sizes)


def nearly_all_converge(run: Evidence, method: str) -> Judgement:
    """A run is one fold. Holds if at least 90% converge in time; partly if 75% do."""
    share = _share_converged(run, method)
    return _judge(f"{share:.0%}", holds=share >= 0.9, partly=share >= 0.75)


def most_converge(run: Evidence, method: str) -> Judgement:
    """A run is one fold. Holds if more than half converge in time; partly if a third do."""
    share = _share_converged(run, method)
    return _judge(f"{share:.0%}", holds=share > 0.5, partly=share >= 1 / 3)


def slowest(run: Evidence) -> Judgement:
    """Domains are ordered by the mean size that bagging and randomization need. Holds if the two come
    first; partly if both are among the first five."""
    needed = {
        domain: fmean(
            [*run.converged_at[domain, 0, "bagging"], *run.converged_at[domain, 0, "randomization"]]
        )
        for domain in ALL_DOMAINS
    }
    last = max(sum(size >= needed[domain] for size in needed.values()) for domain in PAPER["slowest"])
    order = sorted(needed, key=needed.__getitem__, reverse=True)
    shown = [domain for place, domain in enumerate(order) if place < 3 or domain in PAPER["slowest"]]
    ours = ", ".join(f"{domain} {needed[domain]:.0f}" for domain in shown)
    return _judge(f"mean trees: {ours}", holds=last <= 2, partly=last <= 5)


def diversity_order(run: Evidence, domain: str) -> Judgement:
    """Holds if boosting has the lowest mean kappa and bagging the highest; partly if one of these is so."""
    kappa = {method: run.members[domain, 0, method].kappa for method in ENSEMBLES}
    most = kappa["boosting"] < min(kappa["randomization"], kappa["bagging"])
    least = kappa["bagging"] > max(kappa["randomization"], kappa["boosting"])
    ours = ", ".join(f"{method} {kappa[method]:.3f}" for method in sorted(kappa, key=kappa.__getitem__))
    return _judge(f"kappa: {ours}", holds=most and least, partly=most or least)


def slightly_more_diverse(run: Evidence) -> Judgement:
    """Holds if randomization's mean kappa is below bagging's by at most 0.1; partly if by more."""
    randomized, bagged = (run.members["segment", 0, method].kappa for method in ("randomization", "bagging"))
    ours = f"kappa: randomization {randomized:.3f}, bagging {bagged:.3f}"
    return _judge(ours, holds=0 < bagged - randomized <= 0.1, partly=randomized < bagged)


def _kappa_falls(run: Evidence, method: str) -> tuple[str, list[float]]:
    """How far noise lowers the mean kappa on the two domains that the paper draws with noise."""
    kappas = {
        domain: (run.members[domain, 0, method].kappa, run.members[domain, NOISE, method].kappa)
        for domain in ("sick", "segment")
    }
    ours = ", ".join(f"{domain} {clean:.2f} to {noisy:.2f}" for domain, (clean, noisy) in kappas.items())
    return f"kappa: {ours}", [clean - noisy for clean, noisy in kappas.values()]


def noise_diversifies_bagging(run: Evidence) -> Judgement:
    """Holds if mean kappa falls by at least 0.1 on both sick and segment; partly if it falls on both,
    and that far on one."""
    ours, falls = _kappa_falls(run, "bagging")
    return _judge(ours, holds=min(falls) >= 0.1, partly=min(falls) > 0 and max(falls) >= 0.1)


def noise_spares_randomization(run: Evidence) -> Judgement:
    """Holds if mean kappa moves by less than 0.1 on both sick and segment; partly if on each it moves
    less than that, or less than half as far as bagging's falls."""
    ours, falls = _kappa_falls(run, "randomization")
    limits = [max(0.1, fall / 2) for fall in _kappa_falls(run, "bagging")[1]]
    return _judge(
        ours,
        holds=all(abs(fall) < 0.1 for fall in falls),
        partly=all(abs(fall) < limit for fall, limit in zip(falls, limits, strict=True)),
    )


def noise_ruins_boosting(run: Evidence) -> Judgement:
    """Holds if the members' mean error is within 0.05 of the paper's, mean kappa is within 0.1 of 0, and
    some pair is negative. Partly if error and kappa are within twice that."""
    members = run.members["sick", NOISE, "boosting"]
    distance = max(abs(members.error - PAPER["noisy_boosting_error"]) / 0.05, abs(members.kappa) / 0.1)
    ours = f"error {members.error:.2f}, kappa {members.kappa:.2f}, {members.negative_pairs:.0%} negative"
    return _judge(ours, holds=distance <= 1 and members.negative_pairs > 0, partly=distance <= 2)


def weight_on_corrupted(run: Evidence) -> Judgement:
    """Holds if the mean share is within 5 points of a half, both in rounds 11 to 20 and after them.
    Partly if the later share is within 15 points, half the way from where it starts."""
    members = run.members["sick", NOISE, "boosting"]
    early, late = (
        abs(share - PAPER["corrupted_weight"]) for share in (members.early_weight, members.late_weight)
    )
    ours = f"{members.early_weight:.0%} in rounds 11 to 20, {members.late_weight:.0%} after"
    return _judge(ours, holds=max(early, late) <= 0.05, partly=late <= 0.15)


def letter_has_errors(run: Evidence) -> Judgement:
    """Holds if the error is above zero."""
    error = run.error["letter", 0, "randomization"]
    return _judge(f"{error:.4f}", holds=error > 0, partly=False)


# These two were written after the run.


def letter_converges(run: Evidence) -> Judgement:
    """A run is one fold. Holds if the median run's size is in the paper's range for both methods; partly
    if it is for one."""
    ranges, in_range = [], []
    for method, (fewest, most) in PAPER["letter_converges"].items():
        sizes = run.converged_at["letter", 0, method]
        ranges.append(f"{method} {min(sizes)} to {max(sizes)} (median {median(sizes):g})")
        in_range.append(fewest <= median(sizes) <= most)
    return _judge(", ".join(ranges), holds=all(in_range), partly=any(in_range))


def _mean_sizes(run: Evidence, domains: Sequence[str]) -> dict[str, tuple[float, float]]:
    """The mean size that each ensemble's runs need with pruned trees, and with unpruned ones."""
    means = {}
    for method in ENSEMBLES:
        pruned, unpruned = np.hstack([run.converged_by_pruning[domain, 0, method] for domain in domains])
        means[method] = float(pruned.mean()), float(unpruned.mean())
    return means


def pruning_hastens(run: Evidence) -> Judgement:
    """Holds if, over all runs, pruning lowers the mean size that each of the three ensembles needs, but by
    less than half. Partly if it lowers that of two."""
    overall, letter = _mean_sizes(run, ALL_DOMAINS), _mean_sizes(run, ["letter"])
    everywhere, on_letter = (
        ", ".join(f"{method} {pruned:.1f} / {unpruned:.1f}" for method, (pruned, unpruned) in means.items())
        for means in (overall, letter)
    )
    return _judge(
        f"mean trees, pruned / unpruned: {everywhere}; on letter: {on_letter}",
        holds=all(unpruned / 2 < pruned < unpruned for pruned, unpruned in overall.values()),
        partly=sum(pruned < unpruned for pruned, unpruned in overall.values()) >= 2,
    )
