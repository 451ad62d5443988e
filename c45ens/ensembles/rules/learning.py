"""The `rules` method: search for a list on a bounded sample, then count its cases on the whole table."""

import math
from dataclasses import replace

import numpy as np
from pydantic import Field

from c45ens.common.threads import checkpoint, thread_map
from c45ens.datasets.dataset import Dataset
from c45ens.ensembles.assembly import standalone
from c45ens.ensembles.declaration import Method
from c45ens.ensembles.options import MethodOptions
from c45ens.ensembles.rules._search import Search
from c45ens.ensembles.rules.binned_data import Panel, heaviest
from c45ens.ensembles.rules.rule_set import Matcher, Premise, RuleSet
from c45ens.ensembles.rules.soft_targets import N_TREES, teach
from c45ens.ensembles.task import Task, as_cases, by_class

MOST_RULES = 500
MOST_ROWS, MOST_CELLS = 100_000, 20_000_000  # of the sample; a row has a cell per column and per class
THREADED_CELLS = 20_000  # fewer do not repay starting threads
ROUNDS = 10  # per start; each borrows from one tree
UNANSWERED_ROUNDS = 4
PATIENCE, DISCOUNT = 2, 0.5  # see `Search.borrow`


class RuleOptions(MethodOptions):
    max_rules: int | None = Field(
        default=None, ge=1, description="The most rules, besides the default class."
    )


def rules(task: Task, options: RuleOptions) -> RuleSet:
    return _counted(task, _premises(_bounded(task), min(options.max_rules or MOST_RULES, MOST_RULES)))


def _bounded(task: Task) -> Task:
    """The task, or a sample of it in which rare classes have more than their share of rows, not of weight."""
    data, classes = task.data, heaviest(task.class_weights, MOST_RULES + 1)  # no list can name more
    most = min(MOST_ROWS, MOST_CELLS // (data.X.shape[1] + len(classes)))
    if len(task.rows) <= most and data.n_classes <= MOST_RULES + 1:
        return task if len(task.rows) * data.X.shape[1] > THREADED_CELLS else replace(task, jobs=1)
    sizes, order = np.bincount(task.y), by_class(task.y, task.shuffled(N_TREES, len(task.y)))
    starts, sizes = (sizes.cumsum() - sizes)[classes], sizes[classes]
    quotas = np.minimum(sizes, np.maximum(most * sizes // sizes.sum(), 1 + most // (4 * len(classes))))
    kept = np.concatenate([order[start : start + quota] for start, quota in zip(starts, quotas, strict=True)])
    y, cases = np.repeat(np.arange(len(classes), dtype=np.int32), quotas), task.cases[kept]
    cases = cases / np.bincount(y, cases)[y] * task.class_weights[classes][y] * (len(kept) / sizes.sum())
    schema = replace(data.schema, classes=tuple(data.schema.classes[c] for c in classes))
    sample = Dataset(schema, data.X[task.rows[kept]], y)
    _ = sample.ranks  # ranked here, or each thread would do it
    factors = None if task.class_factors is None else task.class_factors[classes]
    return replace(task, data=sample, weights=as_cases(cases, len(y)), class_factors=factors, watch=None)


def _price(task: Task, errors: float) -> float:
    """The cases that a rule, and each of its conditions, must gain.

    Chance gains grow as the root of the errors, and a large table needs more to keep its list short. With
    many classes, each has a smaller part of the errors. The constants were tuned: see `benchmarks/rules.py`.
    """
    concentration = 2 * float(((task.class_weights / task.total) ** 2).sum())  # 1 for two equal classes
    strictness = math.log2(task.settings.confidence) / -2 if task.prunings[0] else 0.25  # 1 by default
    return max(strictness * (0.2 + 0.011 * math.pow(errors * concentration, 0.7)), 1e-6 * task.total)


def _premises(task: Task, most_rules: int) -> list[Premise]:
    lesson = teach(task)
    panel, price = Panel(lesson, task.data.schema, len(task.rows)), _price(task, lesson.errors)
    if not len(panel.attributes):
        return []

    def search_from(unanswered: bool) -> tuple[float, list[list[tuple[int, bytes]]]]:
        """While the default is no answer, the search covers the surest rows first, of whatever class."""
        default = task.data.n_classes if unanswered else int(task.class_weights.argmax())
        search, lists = Search(panel, price, most_rules, default), []
        for turn, tree in enumerate(lesson.trees[ROUNDS * unanswered :][:ROUNDS]):
            checkpoint()
            search.borrow(tree, PATIENCE, DISCOUNT)
            answer = not unanswered or turn >= UNANSWERED_ROUNDS
            worth = search.tidy(answer)
            if answer:
                lists.append((worth, search.rules_found()))
        return max(lists, key=lambda found: found[0])

    _, best = max(thread_map(search_from, (False, True), task.jobs), key=lambda found: found[0])
    # Columns come in order of use, so each rule leads with its main attribute.
    return [tuple(panel.condition(*condition) for condition in sorted(rule)) for rule in best]


def _counted(task: Task, premises: list[Premise]) -> RuleSet:
    """Each rule gets the class of its own cases. It goes if they are too few, or the default would do."""
    data, cases = task.data, task.plain.cases
    factors = np.ones(data.n_classes) if task.class_factors is None else task.class_factors
    fired = Matcher(premises, data.schema.n_levels)(data.X, task.rows)
    while True:
        tally = np.bincount(fired * data.n_classes + task.y, cases, (len(premises) + 1) * data.n_classes)
        # Rounded, since taking the class weights out is not exact.
        counts = tally.reshape(-1, data.n_classes).astype(np.float64).round(9)
        rule_set = RuleSet(premises, counts, factors, data.schema.n_levels)
        labels, sizes = rule_set.decide(rule_set.distributions), counts.sum(axis=1)
        kept = np.append(sizes[:-1] >= task.settings.min_cases, True)
        if premises and kept.all() and (labels[-2] == labels[-1] or not sizes[-1]):
            kept[-2] = False
        if kept.all():
            return rule_set
        premises = [premise for premise, keep in zip(premises, kept, strict=False) if keep]
        moved, fired = ~kept[fired], (kept.cumsum() - 1)[fired]
        fired[moved] = Matcher(premises, data.schema.n_levels)(data.X, task.rows[moved])


RULES = Method(
    "rules", "Rule set", "A short ordered list of rules, to be read.", standalone(rules), RuleOptions
)
