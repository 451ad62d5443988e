"""The `rules` method: search for a list on a sample of bounded size, then count its cases on the whole table.

The constants of the search and of its penalty were tuned by experiment, with `benchmarks/rules.py`.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic import Field

from c45ens.common.arrays import Ints
from c45ens.common.threads import checkpoint, thread_map
from c45ens.datasets.folds import by_class
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.rules._search import RuleSearch
from c45ens.ensembles.rules.binned_data import BinnedData, heaviest
from c45ens.ensembles.rules.rule_set import Matcher, Premise, RuleSet
from c45ens.ensembles.rules.soft_targets import N_TREES, soft_targets
from c45ens.ensembles.task import Task, as_cases
from c45ens.tree import Tree

MAX_RULES = 500

# The sample.
MAX_ROWS = 100_000
MAX_VALUES = 20_000_000  # a row has a value for each attribute, and a gain for each class
RARE_CLASS_DIVISOR = 4  # each class keeps at least n_rows / (this * n_classes) rows, or all that it has
MIN_VALUES_FOR_THREADS = 20_000  # fewer do not repay starting them

# The search. It is run from two starts, and each round of each takes seeds from another tree.
ROUNDS = 10
ABSTAINING_ROUNDS = 4  # for which the second start has no default class
PATIENCE = 2  # a round stops seeding after so many paths have failed to pay
SEED_PENALTY_SHARE = 0.5  # of its penalty that a new rule must pay to get in

# The penalty; see `_length_penalty`.
BASE_PENALTY = 0.2  # in cases
ERROR_FACTOR = 0.011
ERROR_EXPONENT = 0.7
UNPRUNED_STRICTNESS = 0.25
MIN_PENALTY_SHARE = 1e-6  # of the total weight

COUNT_DIGITS = 9  # counts are rounded, since dividing the class weights out of the cases is not exact


class RuleOptions(MethodOptions):
    max_rules: int | None = Field(
        default=None, ge=1, description="The most rules, besides the default class."
    )


class _FoundList(NamedTuple):
    net_gain: float
    rules: list[list[tuple[int, bytes]]]  # as `RuleSearch.rules_found` gives them


def rules(task: Task, options: RuleOptions) -> RuleSet:
    """Learn a rule set."""
    max_rules = min(options.max_rules or MAX_RULES, MAX_RULES)
    return _count_cases(task, _find_premises(_search_task(task), max_rules))


def _search_task(task: Task) -> Task:
    """The task for the search: the whole one, or a sample if it has too many rows or classes."""
    n_attributes = task.data.X.shape[1]
    classes = heaviest(task.class_weights, MAX_RULES + 1)  # no list can name more
    max_rows = min(MAX_ROWS, MAX_VALUES // (n_attributes + len(classes)))
    if len(task.rows) > max_rows or task.data.n_classes > MAX_RULES + 1:
        return _stratified_sample(task, classes, max_rows)
    if len(task.rows) * n_attributes <= MIN_VALUES_FOR_THREADS:
        return replace(task, jobs=1)
    return task


def _stratified_sample(task: Task, classes: Ints, n_rows: int) -> Task:
    """About `n_rows` rows of these classes. A rare class gets more than its share of rows, not of weight."""
    data = task.data
    grouped = by_class(task.y, task.shuffled(N_TREES, len(task.y)))  # the trees use the keys below N_TREES
    all_sizes = np.bincount(task.y)
    starts, sizes = (all_sizes.cumsum() - all_sizes)[classes], all_sizes[classes]
    min_quota = 1 + n_rows // (RARE_CLASS_DIVISOR * len(classes))
    quotas = np.minimum(sizes, np.maximum(n_rows * sizes // sizes.sum(), min_quota))
    kept = np.concatenate(
        [grouped[start : start + quota] for start, quota in zip(starts, quotas, strict=True)]
    )

    # The sample numbers its classes anew. Each keeps its weight, times the share of all rows that are kept.
    y = np.repeat(np.arange(len(classes), dtype=np.int32), quotas)
    cases = task.cases[kept]
    cases = cases / np.bincount(y, cases)[y] * task.class_weights[classes][y] * (len(kept) / sizes.sum())
    sample = data.take(task.rows[kept]).relabel(y, tuple(data.schema.classes[c] for c in classes))
    _ = sample.ranks  # ranked here, or each thread would do it
    factors = None if task.class_factors is None else task.class_factors[classes]
    return replace(task, data=sample, weights=as_cases(cases, len(y)), class_factors=factors, watch=None)


def _length_penalty(task: Task, errors: float) -> float:
    """The cases that a rule, and each of its conditions, must gain to be kept.

    What a condition gains by chance grows as the square root of the errors. The exponent is higher, since a
    large table needs more to keep its list short. With many classes, each has a smaller part of the errors.
    """
    concentration = 2 * float(((task.class_weights / task.total) ** 2).sum())  # 1 for two equal classes
    (pruned,) = task.prunings
    # C4.5's default confidence of 0.25 makes this 1, and a lower one more.
    strictness = -math.log2(task.settings.confidence) / 2 if pruned else UNPRUNED_STRICTNESS
    penalty = BASE_PENALTY + ERROR_FACTOR * math.pow(errors * concentration, ERROR_EXPONENT)
    return max(strictness * penalty, MIN_PENALTY_SHARE * task.total)


def _find_premises(task: Task, max_rules: int) -> list[Premise]:
    """The conditions of each rule in the best list that either start finds."""
    targets = soft_targets(task)
    binned = BinnedData(targets, task.data.schema, len(task.rows))
    if not len(binned.attributes):
        return []
    penalty = _length_penalty(task, targets.out_of_bag_errors)

    def search_from(abstaining: bool) -> _FoundList:
        """One start has the commonest class as its default, and so begins with rules for the others.

        The other abstains at first, and so begins with rules for the surest rows, of whatever class.
        """
        if abstaining:
            search = RuleSearch(binned, penalty, max_rules, default=task.data.n_classes)
            return _run_rounds(search, targets.trees[ROUNDS : 2 * ROUNDS], ABSTAINING_ROUNDS)
        search = RuleSearch(binned, penalty, max_rules, default=int(task.class_weights.argmax()))
        return _run_rounds(search, targets.trees[:ROUNDS], 0)

    best = max(thread_map(search_from, (False, True), task.jobs), key=lambda found: found.net_gain)
    # Columns come in order of use, so sorting lets each rule lead with its main attribute.
    return [tuple(binned.condition(*condition) for condition in sorted(rule)) for rule in best.rules]


def _run_rounds(search: RuleSearch, trees: list[Tree], n_abstaining: int) -> _FoundList:
    """Seed and improve the list once for each tree, and return the best that had a default class."""
    lists = []
    for number, tree in enumerate(trees):
        checkpoint()
        search.seed_from_tree(tree, PATIENCE, SEED_PENALTY_SHARE)
        has_default = number >= n_abstaining
        net_gain = search.improve(choose_default=has_default)
        if has_default:
            lists.append(_FoundList(net_gain, search.rules_found()))
    return max(lists, key=lambda found: found.net_gain)


def _count_cases(task: Task, premises: list[Premise]) -> RuleSet:
    """Give each rule the class counts of the training cases that it decides, and drop the needless rules.

    A rule goes if it has too few cases. So does the last, if the default has the same class or no case.
    """
    data, cases = task.data, task.plain.cases
    factors = np.ones(data.n_classes) if task.class_factors is None else task.class_factors
    fired = Matcher(premises, data.schema.n_levels)(data.X, task.rows)
    while True:
        sums = np.bincount(fired * data.n_classes + task.y, cases, (len(premises) + 1) * data.n_classes)
        counts = sums.reshape(-1, data.n_classes).astype(np.float64).round(COUNT_DIGITS)
        rule_set = RuleSet(premises, counts, factors, data.schema.n_levels)
        labels, sizes = rule_set.decide(rule_set.distributions), counts.sum(axis=1)
        kept = np.append(sizes[:-1] >= task.settings.min_cases, True)  # the last item is the default's
        if premises and kept.all() and (labels[-2] == labels[-1] or not sizes[-1]):
            kept[-2] = False
        if kept.all():
            return rule_set

        # Only the rows of the dropped rules need matching again. The others' rules are just renumbered.
        premises = [premise for premise, keep in zip(premises, kept[:-1], strict=True) if keep]
        moved = ~kept[fired]
        fired = (kept.cumsum() - 1)[fired]
        fired[moved] = Matcher(premises, data.schema.n_levels)(data.X, task.rows[moved])


RULES = Method(
    "rules", "Rule set", "A short ordered list of rules, to be read.", standalone(rules), RuleOptions
)
