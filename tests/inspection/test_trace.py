"""The trace against the naive tree, the golf example on paper, and the original program's table."""

import math
import os
import re
from pathlib import Path

import numpy as np
import pytest

from c45ens.inspection.trace.narration import choices_text, decisions_text
from c45ens.inspection.trace.recording import choices, decisions
from c45ens.tree import TreeSettings, grow
from tests.samples import c45ens
from tests.tree.golf import GOLF
from tests.tree.naive import EPSILON, NaiveC45, last_best
from tests.tree.tables import random_problem, table

REFERENCE = os.environ.get("C45ENS_REFERENCE")


def problem(seed):
    if seed % 3:
        return random_problem(seed, 40 + seed)
    data, weights, settings = random_problem(seed, 40 + seed, kinds=(0, 2, 4, 6))
    return data, weights, settings.model_copy(update={"subsets": True})


def top_nodes(naive, node, cases, depth):
    yield node, cases
    if depth > 1 and "children" in node:
        for child, part in zip(node["children"], naive.partition(node, cases), strict=True):
            yield from top_nodes(naive, child, part, depth - 1) if part else ()


@pytest.mark.parametrize("seed", range(45))
def test_scores_are_the_naive_ones(seed):
    data, weights, settings = problem(seed)
    naive, tree = NaiveC45(data, weights, settings), grow(data, weights, settings)
    traced = list(choices(tree, data, weights, settings, 3))
    for choice, (node, cases) in zip(traced, top_nodes(naive, naive.grow(), naive.cases, 3), strict=True):
        if "children" in node:
            assert choice.chosen == node["attribute"]
        if not choice.scores:
            assert naive.leaf(cases)["error"] < 1e-9 or sum(node["weights"]) < 2 * settings.min_cases
            continue
        tests = {test.attribute: test for test in naive.best_per_attribute(cases)}
        mean = naive.mean_gain(tests.values())
        assert choice.mean_gain == pytest.approx(mean, abs=1e-8)
        assert [score.attribute for score in choice.scores if score.usable] == list(tests)
        for score in choice.scores:
            candidates = naive.candidates(cases, score.attribute)
            if test := tests.get(score.attribute):
                figures = score.gain - score.penalty, score.split_info
                assert figures == pytest.approx((test.gain, test.split_info), abs=1e-8)
                assert score.eligible == (naive.criterion(test, mean) > -EPSILON)
                assert score.threshold == naive.threshold(test) if test.gap else math.isnan(score.threshold)
                assert score.groups in (None, test.groups)
            if candidates and candidates[0].gap and settings.variant == "release8":
                assert score.penalty == pytest.approx(math.log2(len(candidates)) / sum(node["weights"]))
                assert score.gain - score.penalty == pytest.approx(max(t.gain for t in candidates), abs=1e-8)
            elif not test:
                assert math.isnan(score.gain)
    assert choices_text(traced, tree, data.schema, settings).count("chosen") == sum(
        choice.chosen is not None for choice in traced
    )


class Logged(NaiveC45):
    """Notes each decision of `prune`."""

    def decisions(self, node, cases, path=()):
        if "children" not in node:
            return
        pairs = list(enumerate(zip(node["children"], self.partition(node, cases), strict=True)))
        for branch, (child, part) in pairs:
            if part:
                step = node["attribute"], node["groups"][branch] if node["groups"] else branch
                yield from self.decisions(child, part, (*path, step))
        children = [self.prune(child, part) if part else child for _, (child, part) in pairs]
        leaf, as_test = self.estimated_leaf(cases), sum(child["error"] for child in children)
        largest = last_best(children, lambda child: sum(child["weights"]) / sum(leaf["weights"]))
        as_leaf, as_raised = leaf["error"], self.estimate_subtree(largest, cases)
        action = "raise" if as_raised <= as_test + 0.1 else "keep"
        action = "leaf" if as_leaf <= min(as_raised, as_test) + 0.1 else action
        yield (path, node["attribute"], action), (as_test, as_leaf, as_raised)
        if action == "raise":
            yield from self.decisions(largest, cases, path)


def test_decisions_are_the_naive_ones():
    actions = set()
    for seed in range(45):
        data, weights, settings = problem(seed)
        naive = Logged(data, weights, settings)
        taken = decisions(grow(data, weights, settings), data, weights, settings)
        found = [
            (
                (tuple((b.attribute, b.levels or b.side) for b in one.path), one.attribute, one.action),
                (one.as_test, one.as_leaf, one.as_raised),
            )
            for one in taken
        ]
        expected = list(naive.decisions(naive.grow(), naive.cases))
        for side in found, expected:  # siblings may come in any order
            side.sort(key=lambda pair: str(pair[0]))
        assert [what for what, _ in found] == [what for what, _ in expected]
        np.testing.assert_allclose([e for _, e in found], [e for _, e in expected], atol=1e-8)
        assert decisions_text(taken, data.schema, 99).count(", raised.") == [t.action for t in taken].count(
            "raise"
        )
        actions |= {one.action for one in taken}
    assert actions == {"keep", "leaf", "raise"}


def test_quinlans_example_of_pruning():
    # Leaves of 6, 9 and 1 cases: 6 x 0.206 + 9 x 0.143 + 0.75 = 3.27 errors, against 16 x 0.157.
    data = table([0] * 6 + [1] * 9 + [2], [0] * 15 + [1], [3])
    source = data, np.ones(16), TreeSettings()
    text = decisions_text(decisions(grow(*source), *source), data.schema, 1)
    assert "The test of a0 is now the leaf 0.\n  Errors: 3.27 as it is, 2.51 as a leaf." in text


@pytest.fixture
def golf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("golf.csv").write_text(GOLF)


def printed(*words):
    return [" ".join(line.split()) for line in c45ens("fit", *words).stdout.splitlines()]


def test_golf_on_paper(golf):
    lines = printed("golf.csv", "--trace")
    root = lines.index("Root: 5 no, 9 yes")
    assert lines[root + 2 : root + 7] == [
        # H(9,5) = 0.9403, less 10/14 H(2,3); H(5,4,5) = 1.5774.
        "outlook 3 levels 0.2467 - 0.2467 1.5774 0.1564 chosen",
        # Nine cuts leave two cases a side: log2(9) / 14. The best parts (4,1) from (5,4).
        "temperature <= 70 0.0453 0.2264 -0.1811 0.9403 - out: no net gain",
        # Six cuts: log2(6) / 14. The best parts (7,2) from (2,3).
        "humidity <= 80 0.1022 0.1846 -0.0824 0.9403 - out: no net gain",
        # (6,2) and (3,3).
        "windy 2 levels 0.0481 - 0.0481 0.9852 0.0488 out: below the mean",
        "Mean gain 0.1474",
    ]
    # Two cuts among five cases, of which one is perfect: H(2,3) less log2(2) / 5.
    assert "humidity <= 75 0.9710 0.2000 0.7710 0.9710 0.7940 chosen" in lines
    assert lines[lines.index("outlook = overcast: 4 yes") + 1] == "A leaf: all its cases are of one class."
    # Pure leaves of n cases are charged n (1 - 0.25^(1/n)): 1 + 1.11 + 1.17 + 1 + 1.11, or 38.5% of 14.
    assert any(line.startswith("Errors: 5.39 as it is, 6.79 as a leaf") for line in lines)
    assert "8 0( 0.0%) 8 0( 0.0%) (38.5%) <<" in lines


def test_depth_and_saving_and_no_pruning(golf):
    lines = printed("golf.csv", "--trace-depth", 1, "-o", "m")
    assert sum(line.startswith("Attribute") for line in lines) == 1 and lines[-1].endswith("<<")
    assert "humidity <= 75 0.9710" not in " ".join(printed("golf.csv", "--trace", "--max-depth", 1))
    assert not any("Pruning" in line for line in printed("golf.csv", "--trace", "--no-prune"))


def test_the_trace_has_the_class_weights(golf):
    lines = printed("golf.csv", "--trace", "--class-weight", "balanced")
    assert "Root: 7 no, 7 yes" in lines


def test_an_ensemble_has_no_trace(golf):
    error = c45ens("fit", "golf.csv", "--trace", "--method", "bagging", status=1).stderr
    assert "--trace" in error and "--method c45" in error


@pytest.mark.skipif(not REFERENCE, reason="C45ENS_REFERENCE is not set")
@pytest.mark.parametrize("name", ["vote", "iris", "labor", "vehicle"])
def test_the_table_is_the_original_programs(name):
    folder, pattern = Path(REFERENCE) / name, re.compile(r"Evaluation on .*?<<", re.S)
    expected = pattern.findall((folder / "release8-cf25.txt").read_text())
    assert len(expected) == 2
    assert pattern.findall(c45ens("fit", folder / f"{name}.names").stdout) == expected


def test_the_table_counts_the_cases_that_the_leaves_count(tmp_path):
    (path := tmp_path / "counts.csv").write_text("a,n,y\np,45,u\np,5,v\nq,1,u\nq,49,v\n")
    printed = c45ens("fit", path, "--weight", "n").stdout
    assert "weighted training data (100 items)" in printed
    assert printed.count("6( 6.0%)") == 2
    assert "100 training cases: 6.00%" in printed
