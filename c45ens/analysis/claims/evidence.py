"""Reads from a run what the claims are judged on."""

from itertools import combinations, product

from c45ens.analysis import diagnostics
from c45ens.analysis.claims.facts import ALL_DOMAINS, ENSEMBLES, NOISE, PAPER, PAPER_METHODS, Evidence, Place
from c45ens.analysis.comparison import compare
from c45ens.analysis.scores import Score, Scores
from c45ens.experiment.folder.results import Results

# Where the paper looks inside its ensembles (Figures 4 to 9).
DIAGNOSED = [("sick", 0), ("splice", 0), ("segment", 0), ("sick", NOISE), ("segment", NOISE)]


def domain_labels(results: Results) -> dict[str, str]:
    """The run's label for each of the paper's domains. A user's file is none of them, whatever its name."""
    labels: dict[str, str] = {}
    for label, domain in results.domains.items():
        if domain.index is not None:
            labels.setdefault(ALL_DOMAINS[domain.index - 1], label)
    return labels


def method_labels(scores: Scores) -> dict[str, str]:
    """The run's label for each of the paper's methods: its own name if that is one, else the first."""
    found = {name: scores.labels_of(name) for name in PAPER_METHODS}
    return {name: name if name in labels else labels[0] for name, labels in found.items() if labels}


def _paper_scores(scores: Scores) -> dict[Place, Score]:
    domains, methods = domain_labels(scores.results), method_labels(scores)
    return {
        (domain, noise, method): score
        for domain, noise, method in product(domains, (0.0, NOISE), methods)
        if (score := scores.get(domains[domain], noise, methods[method]))
    }


def _diagnosed(found: dict[Place, Score]) -> dict[Place, Score]:
    return {
        place: score for place, score in found.items() if place[:2] in DIAGNOSED and place[2] in ENSEMBLES
    }


def write_diagnostics(results: Results) -> None:
    """Store what the claims need from the cells, if the run has any of it."""
    if found := diagnostics.diagnose(_diagnosed(_paper_scores(Scores(results))).values()):
        diagnostics.save(results.folder, found)


def gather(scores: Scores, test: str = "paper") -> Evidence:
    results, found, run = scores.results, _paper_scores(scores), Evidence()
    for domain, label in domain_labels(results).items():
        run.non_majority[domain] = results.domains[label].non_majority
    for domain, noise, (method, opponent) in product(
        ALL_DOMAINS, (0.0, NOISE), combinations(PAPER_METHODS, 2)
    ):
        if (first := found.get((domain, noise, method))) and (second := found.get((domain, noise, opponent))):
            outcome = compare(first, second, test).outcome
            run.outcome[domain, noise, method, opponent] = outcome
            run.outcome[domain, noise, opponent, method] = -outcome
    for place, score in found.items():
        run.error[place] = score.error
        if results.config.pruning == "best-on-test":
            run.pruned[place] = score.pruning == "pruned"
        if (pruned := scores.get(*score.key, "pruned")) and (unpruned := scores.get(*score.key, "unpruned")):
            run.pruning_matters[place] = compare(pruned, unpruned, test).outcome != 0
        # A small ensemble would converge "in time" by having no more trees.
        if results.methods[score.key[2]].settings["size"] == PAPER["ensemble_size"].get(place[2]):
            run.converged_at[place] = score.converged_at.ravel().tolist()
    diagnosed = _diagnosed(found)
    members = diagnostics.diagnose(diagnosed.values())
    run.members.update({place: members[score] for place, score in diagnosed.items() if score in members})
    # Noise takes many rounds to capture boosting, so a short run cannot show whether it does.
    place, rounds = ("sick", NOISE, "boosting"), diagnostics.EARLY_ROUNDS.stop
    if place in run.members and results.methods[found[place].key[2]].settings["size"] <= rounds:
        del run.members[place]
        run.members.withheld[place] = f", with more than {rounds} rounds"
    return run
