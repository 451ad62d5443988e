"""Reads from a run what the claims are judged on."""

from collections.abc import Mapping
from itertools import combinations, product

import numpy as np

from c45ens.analysis.comparison import compare
from c45ens.analysis.diversity import kappa_error
from c45ens.analysis.scores import Score, Scores
from c45ens.experiment.cell import Cell
from c45ens.experiment.design import Series
from c45ens.report.paper.facts import ENSEMBLES, NOISE, PAPER, Evidence, MemberStats
from c45ens.report.paper.publications import DIETTERICH, domain_labels

DIAGNOSED = [(figure["domain"], figure["noise"]) for figure in PAPER["diagrams"]]
EARLY_ROUNDS = slice(10, 20)


def _paper_scores(scores: Scores) -> dict[Series, Score]:
    domains, methods = domain_labels(scores), DIETTERICH.method_labels(scores)
    return {
        Series(domain, noise, method): score
        for domain, noise, method in product(domains, (0.0, NOISE), methods)
        if (score := scores.get(domains[domain], noise, methods[method]))
    }


def diagnosed(scores: Scores) -> list[Score]:
    """The ensembles whose members some claim is about."""
    return [
        score
        for (domain, noise, method), score in _paper_scores(scores).items()
        if (domain, noise) in DIAGNOSED and method in ENSEMBLES and score.members[0].max() > 1
    ]


def member_stats(score: Score, cells: Mapping[int, Cell]) -> MemberStats:
    """From the first repeat's cells that have several members, by fold."""
    measured = []
    for fold, cell in cells.items():
        outcome = cell.outcomes[score.pruning_at(0, fold)]
        points = kappa_error(outcome.member_predictions, cell.truth)
        weights = weight_shares(outcome.record.get("watched_weight") or [0.0])
        measured.append((points.kappa.mean(), points.error.mean(), (points.kappa < 0).mean(), *weights))
    # Rounded here, so that a verdict is the same from stored measures as from the cells.
    return MemberStats(*np.mean(measured, axis=0).round(6).tolist())


def weight_shares(by_round: list[float]) -> tuple[float, float]:
    """The mean in `EARLY_ROUNDS`, and the mean after them. A run that stops early keeps its last share."""
    shares = np.pad(by_round, (0, max(EARLY_ROUNDS.stop + 1 - len(by_round), 0)), mode="edge")
    return float(shares[EARLY_ROUNDS].mean()), float(shares[EARLY_ROUNDS.stop :].mean())


def _trees_needed(score: Score) -> list[int]:
    return list(score.converged_at.ravel().tolist())


def gather(scores: Scores, members: Mapping[Score, MemberStats], test: str | None = None) -> Evidence:
    """`members` holds the measures of the `diagnosed` scores."""
    results, found, run = scores.results, _paper_scores(scores), Evidence()
    for domain, label in domain_labels(scores).items():
        run.non_majority[domain] = results.domains[label].non_majority
    for one, other in combinations(found, 2):
        if (one.domain, one.noise) == (other.domain, other.noise):
            outcome = compare(found[one], found[other], test).outcome
            run.outcome[*one, other.method], run.outcome[*other, one.method] = outcome, -outcome
    for series, score in found.items():
        run.error[series] = score.error
        if results.config.pruning == "best-on-test":
            run.pruned[series] = score.pruning == "pruned"
        pruned, unpruned = scores.get(*score.series, "pruned"), scores.get(*score.series, "unpruned")
        if pruned and unpruned:
            run.pruning_matters[series] = compare(pruned, unpruned, test).outcome != 0
        # A small ensemble would converge "in time" by having no more trees.
        if results.methods[score.series.method].size == PAPER["ensemble_size"].get(series.method):
            run.converged_at[series] = _trees_needed(score)
            if pruned and unpruned:
                run.converged_by_pruning[series] = _trees_needed(pruned), _trees_needed(unpruned)
        if score in members:
            run.members[series] = members[score]
    # Boosting takes many rounds to move its weight to the corrupted cases, so a short run cannot show that.
    series, rounds = Series("sick", NOISE, "boosting"), EARLY_ROUNDS.stop
    if series in run.members and (results.methods[found[series].series.method].size or 1) <= rounds:
        del run.members[series]
        run.members.withheld[series] = f", with more than {rounds} rounds"
    return run
