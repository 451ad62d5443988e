"""What a run found, in plain sentences."""

from collections.abc import Iterator

import numpy as np

from c45ens.analysis.comparison import compare, surviving_wins, tally
from c45ens.analysis.ranking import Standings, standings
from c45ens.analysis.scores import Scores
from c45ens.common.wording import counted, listed, percent
from c45ens.report import notes

FEW_DOMAINS = 10  # below this, Wilcoxon-Holm can hardly find a difference
MOST_RIVALS = 5  # to a single tree, in one sentence


def findings(scores: Scores) -> list[str]:
    rates = scores.noises()
    said = []
    if scores.gaps:
        missing = counted(len(scores.results.missing), "cell")
        said.append(f"This run is incomplete: {missing} failed or did not run, and the tables show the gaps.")
    for noise in dict.fromkeys([rates[0], rates[-1]]):
        found = standings(scores, noise)
        if found.domains:
            opening = notes.at_noise(noise).capitalize()
            said.append(f"{opening}, {_leader(scores, noise, found)}")
            said += [f"{opening}, {sentence}" for sentence in _against_one_tree(scores, noise)]
    return [*said, *_cost_of_noise(scores)]


def _leader(scores: Scores, noise: float, found: Standings) -> str:
    best, *others = found.methods
    if len(found.domains) == 1:
        score = scores[found.domains[0], noise, best]
        place = f"on {notes.domain_name(scores, found.domains[0])}"
        figure = f"{score.error:.1%} ± {score.limit:.1%}"
        if not others:
            return f"{best} has an error rate of {figure} {place}."
        feat = f"the lowest error {place}, {figure}"
        rivals = [scores[found.domains[0], noise, other] for other in others]
        apart = [rival.series.method for rival in rivals if compare(score, rival, "corrected-t").outcome == 1]
        test = f"the {notes.name_of_test(scores, found.domains, 'corrected-t')}"
    else:
        place = f"over {len(found.domains)} domains"
        if not others:
            return f"{best} has a mean error rate of {found.losses.mean():.1%} {place}."
        feat = f"the best mean rank {place}, {found.mean_ranks[0]:.2f} among {len(found.methods)} methods"
        apart = [other for at, other in enumerate(others, start=1) if found.differ(0, at)]
        test = "Friedman's test with Wilcoxon-Holm"
    leaders = [
        method
        for method, rank in zip(found.methods, found.mean_ranks, strict=True)
        if np.isclose(rank, found.mean_ranks[0])
    ]
    lead = f"{best} has {feat}." if len(leaders) == 1 else f"{listed(leaders)} share {feat}."
    if not apart:
        weak = " With so few domains, that says little." if 1 < len(found.domains) < FEW_DOMAINS else ""
        return f"{lead} By {test}, no other method differs significantly from {best}.{weak}"
    level = [other for other in others if other not in apart]
    rest = f", but not from {listed(level)}" if level else ""
    return f"{lead} By {test}, {best} differs significantly from {listed(apart)}{rest}."


def _against_one_tree(scores: Scores, noise: float) -> Iterator[str]:
    domains, trees = scores.domains(noise), scores.single_tree()
    if len(domains) < 2 or not trees:
        return
    tree = trees[0]
    every = {
        method: tally(scores, domains, noise, method, tree) for method in scores.methods() if method != tree
    }
    compared = [(method, found) for method, found in every.items() if found.wins or found.losses]
    best = sorted(compared, key=lambda item: len(item[1].losses) - len(item[1].wins))[:MOST_RIVALS]
    if not best:
        if any(found.ties for found in every.values()):
            yield f"no method differs significantly from a single tree ({tree}) on any domain."
        return
    records = "; ".join(
        f"{method} wins {len(found.wins)} and loses {len(found.losses)}" for method, found in best
    )
    wins = sum(len(found.wins) for _, found in best)
    firm = sum(surviving_wins(scores, noise, method, tree, found.wins) for method, found in best)
    said = f"against a single tree ({tree}) on {len(domains)} domains: {records}."
    if len(best) < len(every):
        said += " The tables have the other methods."
    if wins:
        said += f" The stricter Nadeau-Bengio test leaves {firm} of the {counted(wins, 'win')}."
    yield said


def _cost_of_noise(scores: Scores) -> Iterator[str]:
    low, high = scores.noises()[0], scores.noises()[-1]
    methods = standings(scores, high).methods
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
        f"({rises[least] * 100:+.1f} points) and most for {most} ({rises[most] * 100:+.1f}). "
        "Part of that is the noise in the test labels."
    )
