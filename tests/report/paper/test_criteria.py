"""Each rule on made-up evidence: a world that agrees with the paper, and changes that break it."""

from itertools import permutations

import pytest

from c45ens.analysis.comparison import Count
from c45ens.analysis.scores import PAPER_METHODS
from c45ens.report.paper import criteria
from c45ens.report.paper.claims import CLAIMS
from c45ens.report.paper.criteria import ClaimVerdict
from c45ens.report.paper.facts import (
    ALL_DOMAINS,
    NOISE,
    NOISE_DOMAINS,
    PAPER,
    Evidence,
    MemberStats,
    triangle,
)

HOLDS, PARTLY, FAILS = ClaimVerdict.HOLDS, ClaimVerdict.PARTLY, ClaimVerdict.FAILS
BY_KEY = {claim.key: claim for claim in CLAIMS}
LARGE = ["letter", "splice", "segment", "satimage", "krk"]
C, R, B, A = PAPER_METHODS


def set_outcomes(run, domains, noise, method, opponent, outcomes):
    for domain, outcome in zip(domains, outcomes, strict=False):
        run.outcome[domain, noise, method, opponent] = outcome
        run.outcome[domain, noise, opponent, method] = -outcome


def set_count(run, domains, noise, method, opponent, count):
    wins, losses, ties = count
    set_outcomes(run, domains, noise, method, opponent, [1] * wins + [-1] * losses + [0] * ties)


def agreeing():
    """Evidence for all of the numbered findings and the asterisks."""
    run = Evidence()
    for domain in ALL_DOMAINS:
        run.non_majority[domain] = 5000 if domain in LARGE else 50
        for method, clean, noisy in [(C, 0.2, 0.4), (R, 0.124, 0.31), (B, 0.17, 0.3), (A, 0.1, 0.45)]:
            run.error[domain, 0, method], run.error[domain, NOISE, method] = clean, noisy
            run.pruned[domain, 0, method] = method in PAPER["pruned"][domain]
            run.pruning_matters[domain, 0, method] = (
                ALL_DOMAINS.index(domain) < PAPER["pruning_matters"][method]
            )
            run.converged_at[domain, 0, method] = [120 if domain in PAPER["slowest"] else 20]
            run.converged_by_pruning[domain, 0, method] = [18], [20]
        for method, clean, noisy in [(R, 0.85, 0.83), (B, 0.9, 0.5), (A, 0.4, 0.02)]:
            run.members[domain, 0, method] = MemberStats(clean, 0.05)
            run.members[domain, NOISE, method] = MemberStats(noisy, 0.44, 0.3, 0.48, 0.5)
    for method, opponent in permutations(PAPER_METHODS, 2):
        set_count(run, ALL_DOMAINS, 0, method, opponent, (0, 0, 33))
    for opponent in (C, R, B):
        set_count(run, ALL_DOMAINS, 0, A, opponent, (7, 0, 26))
    set_outcomes(run, LARGE, 0, R, B, [1] * 5)
    for (method, opponent), count in triangle(NOISE_DOMAINS, NOISE).items():
        set_count(run, NOISE_DOMAINS, NOISE, method, opponent, count)
    return run


def verdict(key, run):
    return BY_KEY[key].judge(run).verdict


def test_the_data_file_adds_up():
    assert len(ALL_DOMAINS) == 33
    for domains, noise in [(ALL_DOMAINS, 0), *((NOISE_DOMAINS, noise) for noise in (0, 0.05, 0.1, 0.2))]:
        assert [sum(count) for count in triangle(domains, noise).values()] == [len(domains)] * 12
    assert {*NOISE_DOMAINS, *(name for row in PAPER["named"] for name in row["domains"])} <= {*ALL_DOMAINS}
    assert len(BY_KEY) == len(CLAIMS)


def test_the_papers_world_holds():
    run = agreeing()
    assert {verdict(key, run) for key in BY_KEY if key[0] not in "WD"} == {HOLDS}


def test_no_evidence_tests_nothing_and_says_what_it_needs():
    assert {claim.judge(Evidence()).verdict for claim in CLAIMS} == {ClaimVerdict.NOT_TESTED}
    assert BY_KEY["10"].judge(Evidence()).ours == "needs boosting on sick at 20% noise"


def test_one_missing_domain_is_not_counted_as_a_tie():
    run = agreeing()
    del run.outcome["iris", 0, A, C]
    assert verdict("W3", run) == ClaimVerdict.NOT_TESTED


@pytest.mark.parametrize(
    "claim", [claim for claim in CLAIMS if claim.criterion is criteria.count], ids=lambda c: c.key
)
def test_every_count_can_hold_and_fail(claim):
    *setting, paper = claim.arguments
    opposite = (paper.losses, paper.wins, paper.ties) if paper.lead else (9, 0, 0)
    for count, expected in [(paper, HOLDS), (opposite, FAILS)]:
        run = Evidence()
        set_count(run, *setting, count)
        assert claim.judge(run) == (str(Count(*count)), expected)


@pytest.mark.parametrize(
    ("key", "count", "expected"),
    [
        ("W1", (10, 0, 23), HOLDS),  # the paper has 14-0-19
        ("W1", (9, 0, 24), PARTLY),
        ("W1", (25, 0, 8), PARTLY),
        ("W1", (8, 2, 23), FAILS),
        ("W9", (2, 2, 5), HOLDS),  # 3-3-3
        ("W9", (0, 0, 9), PARTLY),
        ("W9", (5, 1, 3), FAILS),
        ("W14", (1, 0, 8), HOLDS),  # 2-0-7
        ("W14", (0, 0, 9), PARTLY),
        ("W14", (0, 1, 8), FAILS),
    ],
)
def test_the_edges_of_the_count_rule(key, count, expected):
    run = Evidence()
    set_count(run, *BY_KEY[key].arguments[:-1], count)
    assert verdict(key, run) == expected


@pytest.mark.parametrize(
    ("gaps", "outcomes", "expected"),
    [
        ([-1, -1, -1], [1, 1, 0], HOLDS),
        ([-1, -1, -1], [1, 0, 0], PARTLY),
        ([-1, -1, 1], [1, 1, 0], PARTLY),
        ([-1, -1, 1], [1, 1, -1], FAILS),
        ([-1, 0, 1], [1, 0, 0], FAILS),
    ],
)
def test_named_domains(gaps, outcomes, expected):
    run, (domains, method, opponent) = agreeing(), BY_KEY["D4"].arguments
    set_outcomes(run, domains, 0, method, opponent, outcomes)
    for domain, gap in zip(domains, gaps, strict=True):
        run.error[domain, 0, method] = run.error[domain, 0, opponent] + gap / 100
    assert verdict("D4", run) == expected


def test_a_claim_on_named_domains_lists_our_other_wins_too():
    run = agreeing()
    set_outcomes(run, ["iris", "labor"], 0, R, B, [1, -1])
    del run.outcome["sonar", 0, R, B]  # a run need not have the domains that are not named
    assert BY_KEY["D3"].judge(run) == (f"wins: {', '.join(LARGE)}; also wins: iris", HOLDS)


def test_only_the_added_claims_say_that_their_rules_came_late():
    late = [
        claim
        for claim in CLAIMS
        if "after the run" in claim.statement and "after the run" in claim.shown_text
    ]
    assert [claim.key for claim in late] == ["7e", "7f"]
    assert len(CLAIMS) - len(late) == 46


def counts(domains, noise, method, opponent):
    return lambda run, count: set_count(run, domains, noise, method, opponent, count)


def sets(fact, *key):
    return lambda run, value: getattr(run, fact).update({key: value})


def first(fact, method, value):
    """Gives the first so many domains a value."""
    return lambda run, n: getattr(run, fact).update({(d, 0, method): value(d) for d in ALL_DOMAINS[:n]})


def loses_standing(noise, method, opponent, count, error):
    def change(run, also_by_rank):
        domains = NOISE_DOMAINS if noise else ALL_DOMAINS
        set_count(run, domains, noise, method, opponent, count)
        run.error.update({(domain, noise, method): error for domain in domains if also_by_rank})

    return change


def slow_elsewhere(run, n):
    run.converged_at.update({(domain, 0, B): [500] for domain in ALL_DOMAINS[-n:]})


def quick_on_letter(run, methods):
    run.converged_at.update({("letter", 0, method): [10, 20, 100] for method in methods})


def slower_if_pruned(run, methods):
    run.converged_by_pruning.update({("sonar", 0, method): ([200], [20]) for method in methods})


# The claim, a change to the agreeing world, and the values of it that make the claim partly hold and fail.
CHANGES = [
    ("1", counts(ALL_DOMAINS, 0, C, B), (2, 0, 31), (3, 0, 30)),
    ("2a", loses_standing(0, A, R, (3, 3, 27), 0.15), False, True),
    ("2b", counts(ALL_DOMAINS, 0, R, B), (7, 0, 26), (11, 0, 22)),
    ("2b", counts(ALL_DOMAINS, 0, R, B), (0, 2, 31), (0, 5, 28)),
    ("3a", loses_standing(NOISE, B, R, (0, 2, 7), 0.35), False, True),
    ("3b", counts(NOISE_DOMAINS, NOISE, B, R), (5, 0, 4), (7, 0, 2)),
    ("3c", loses_standing(NOISE, A, R, (2, 0, 7), 0.305), False, True),
    ("4", counts(ALL_DOMAINS, 0, R, B), (33, 0, 0), (0, 0, 33)),
    ("5", sets("error", "sonar", 0, R), 0.16, 0.18),
    ("6a", first("pruning_matters", C, lambda _: True), 14, 17),
    ("6d", first("pruning_matters", A, lambda _: True), 3, 5),
    ("7a", first("converged_at", B, lambda _: [51]), 4, 10),
    ("7b", first("converged_at", R, lambda _: [51]), 4, 10),
    ("7c", first("converged_at", A, lambda _: [41]), 17, 23),
    ("7d", slow_elsewhere, 3, 4),
    ("7e", quick_on_letter, [R], [R, B]),
    ("7f", slower_if_pruned, [A], [A, B]),
    ("8a", sets("members", "sick", 0, A), MemberStats(0.88, 0), MemberStats(0.95, 0)),
    ("8b", sets("members", "splice", 0, B), MemberStats(0.5, 0), MemberStats(0.3, 0)),
    ("8c", sets("members", "segment", 0, R), MemberStats(0.7, 0), MemberStats(0.91, 0)),
    ("9a", sets("members", "sick", NOISE, B), MemberStats(0.85, 0), MemberStats(0.92, 0)),
    ("9b", sets("members", "sick", NOISE, R), MemberStats(0.7, 0), MemberStats(0.6, 0)),
    ("9c", sets("members", "sick", NOISE, A), MemberStats(0.05, 0.45, 0), MemberStats(0.05, 0.3, 0.2)),
    ("9c", sets("members", "sick", NOISE, A), MemberStats(0.15, 0.45, 0.1), MemberStats(0.25, 0.45, 0.1)),
    ("10", sets("members", "sick", NOISE, A), MemberStats(0, 0, 0, 0.4, 0.5), MemberStats(0, 0, 0, 0.5, 0.3)),
    ("P1", first("pruned", C, lambda domain: C not in PAPER["pruned"][domain]), 9, 12),
]


@pytest.mark.parametrize(("key", "change", "partly", "fails"), CHANGES, ids=[row[0] for row in CHANGES])
def test_a_finding_can_partly_hold_and_fail(key, change, partly, fails):
    for value, expected in [(partly, PARTLY), (fails, FAILS)]:
        run = agreeing()
        change(run, value)
        assert verdict(key, run) == expected


def test_a_perfect_score_on_letter_would_refute_the_last_finding():
    run = agreeing()
    run.error["letter", 0, R] = 0
    assert verdict("11", run) == FAILS
