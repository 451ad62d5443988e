"""Every finding that the paper's text states, with the criterion that judges it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from c45ens.analysis.scores import PAPER_METHODS
from c45ens.common.wording import percent
from c45ens.report.paper import criteria
from c45ens.report.paper.criteria import ClaimVerdict, Judgement
from c45ens.report.paper.facts import (
    ALL_DOMAINS,
    DOMAIN_SETS,
    ENSEMBLES,
    NOISE,
    NOISE_DOMAINS,
    PAPER,
    Evidence,
    NotTested,
    triangle,
)

NOISY = f"{percent(NOISE)} noise"


@dataclass(frozen=True)
class Claim:
    key: str
    text: str
    paper: str
    criterion: Callable[..., Judgement]
    arguments: tuple[Any, ...] = ()  # the criterion's, after the evidence
    is_late: bool = False  # its criterion was written after the run

    @property
    def shown_text(self) -> str:
        return f"{self.text} (rule written after the run)" if self.is_late else self.text

    @property
    def statement(self) -> str:
        """The criterion in words."""
        words = " ".join((self.criterion.__doc__ or "").split())
        return f"This rule was written after the run. {words}" if self.is_late else words

    def judge(self, evidence: Evidence) -> Judgement:
        try:
            return self.criterion(evidence, *self.arguments)
        except NotTested as gap:
            return Judgement(str(gap), ClaimVerdict.NOT_TESTED)


def _accuracy() -> Iterator[Claim]:
    yield Claim("1", "Without noise, C4.5 alone never beats an ensemble", "0 wins", criteria.c45_never_wins)
    text = "Without noise, boosting is best"
    yield Claim("2a", text, "best", criteria.standing, (ALL_DOMAINS, 0, "boosting", PAPER_METHODS, True))
    text = "Without noise, randomization is level with bagging or slightly ahead"
    yield Claim("2b", text, "level or ahead", criteria.level_or_slightly_ahead)
    text = f"With {NOISY}, bagging is best"
    yield Claim("3a", text, "best", criteria.standing, (NOISE_DOMAINS, NOISE, "bagging", PAPER_METHODS, True))
    yield Claim("3b", f"With {NOISY}, randomization is close to bagging", "close", criteria.close_under_noise)
    text = f"With {NOISY}, boosting is the worst ensemble"
    yield Claim("3c", text, "worst", criteria.standing, (NOISE_DOMAINS, NOISE, "boosting", ENSEMBLES, False))
    text = "Randomization beats bagging where many cases are outside the majority class"
    yield Claim("4", text, "Figure 3", criteria.wins_with_many_cases)
    cuts = " and ".join(f"{cut:.0%}" for cut in PAPER["sonar_cut"].values())
    yield Claim("5", "On sonar, randomization cuts C4.5's error more than bagging", cuts, criteria.sonar_cuts)


def _pruning_and_size() -> Iterator[Claim]:
    for letter, (method, domains) in zip("abcd", PAPER["pruning_matters"].items(), strict=True):
        text = f"Domains where pruning makes a significant difference to {method}"
        yield Claim(f"6{letter}", text, str(domains), criteria.pruning_matters, (method,))
    for key, method, share, criterion in [
        ("7a", "bagging", "nearly all", criteria.nearly_all_converge),
        ("7b", "randomization", "nearly all", criteria.nearly_all_converge),
        ("7c", "boosting", "most", criteria.most_converge),
    ]:
        trees = PAPER["converged_within"][method]
        text = f"Runs of {method} that reach their final accuracy within {trees} trees"
        yield Claim(key, text, share, criterion, (method,))
    yield Claim("7d", "The domains that need the most trees", ", ".join(PAPER["slowest"]), criteria.slowest)
    text = "The trees that the runs on letter need"
    ranges = ", ".join(f"{name} {low} to {high}" for name, (low, high) in PAPER["letter_converges"].items())
    yield Claim("7e", text, ranges, criteria.letter_converges, is_late=True)
    text = "Pruned ensembles converge slightly sooner"
    yield Claim("7f", text, "slightly sooner", criteria.pruning_hastens, is_late=True)


def _members() -> Iterator[Claim]:
    for key, domain, figure in [("8a", "sick", "Figure 4"), ("8b", "splice", "Figure 5")]:
        text = f"On {domain}, boosting's members are the most diverse and bagging's the least"
        yield Claim(key, text, figure, criteria.diversity_order, (domain,))
    text = "On segment, randomization is slightly more diverse than bagging"
    yield Claim("8c", text, "Figure 7", criteria.slightly_more_diverse)
    text = "Noise makes bagging's members more diverse"
    yield Claim("9a", text, "Figures 6, 8", criteria.noise_diversifies_bagging)
    text = "Noise leaves randomization's diversity alone"
    yield Claim("9b", text, "Figures 6, 8", criteria.noise_spares_randomization)
    text = f"On sick with {NOISY}, boosting's members nearly guess"
    paper = f"error near {PAPER['noisy_boosting_error']}, kappa near 0, some negative"
    yield Claim("9c", text, paper, criteria.noise_ruins_boosting)
    text = f"On sick with {NOISY}, boosting soon puts half its weight on the corrupted cases"
    yield Claim("10", text, f"{PAPER['corrupted_weight']:.0%}", criteria.weight_on_corrupted)
    yield Claim(
        "11", "Randomization does not reach zero error on letter", "above 0", criteria.letter_has_errors
    )


def _tables() -> Iterator[Claim]:
    for number, row in enumerate(PAPER["stated_counts"], 1):
        domains = DOMAIN_SETS[row["domains"]]
        noise, method, opponent = row["noise"], row["method"], row["opponent"]
        paper = triangle(domains, noise)[method, opponent]
        setting = f"{len(domains)} domains, {NOISY if noise else 'no noise'}"
        text = f"Wins-losses-ties of {method} against {opponent}: {setting}"
        yield Claim(f"W{number}", text, str(paper), criteria.count, (domains, noise, method, opponent, paper))
    for number, row in enumerate(PAPER["named"], 1):
        domains, method, opponent = row["domains"], row["method"], row["opponent"]
        text = f"Where {method} beats {opponent}"
        yield Claim(
            f"D{number}", text, ", ".join(domains), criteria.named_domains, (domains, method, opponent)
        )
    for number, method in enumerate(PAPER_METHODS, 1):
        starred = sum(method in methods for methods in PAPER["pruned"].values())
        text = f"Domains where {method} is better pruned (Table 1's asterisks)"
        yield Claim(f"P{number}", text, str(starred), criteria.asterisks, (method,))


CLAIMS = (*_accuracy(), *_pruning_and_size(), *_members(), *_tables())
