"""No independent unit is on both sides of any split that any method makes."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c45ens.datasets.dataset import FoldColumn
from c45ens.datasets.folds import Folds
from c45ens.ensembles import Task, fit
from c45ens.ensembles.costs import from_matrix
from c45ens.ensembles.robust.training_set import TrainingSet
from c45ens.experiment.splits import make_partition
from tests.ensembles.samples import mixed, task_of
from tests.ensembles.variants import VARIANTS, small_learner, variant_id

KINDS = ["copies", "groups", "weights"]


def with_units(kind, seed):
    """A table of two classes, and the unit that each row is known to belong to."""
    rng = np.random.default_rng(seed)
    data = mixed(90, noise=0.2)
    data = replace(data, X=data.X.copy(), y=data.y % 2, schema=replace(data.schema, classes=("a", "b")))
    data.X[:, np.argmin(data.schema.n_levels)] = rng.random(90)  # no two rows are equal by chance
    if kind == "groups":
        units = np.unique(rng.integers(15, size=90), return_inverse=True)[1]
        return replace(data, fold_column=FoldColumn("group", "g", units)), units
    if kind == "weights":
        return replace(data, weights=rng.integers(1, 6, 90) * 1.0).weighted_as("auto"), np.arange(90)
    units = rng.permutation(np.repeat(range(40), rng.integers(1, 5, 40)))
    return replace(data, X=data.X[units], y=data.y[units]), units


@pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
@settings(max_examples=4)
@given(st.sampled_from(KINDS), st.integers(0, 2**32), st.booleans())
def test_no_unit_crosses_any_split(variant, kind, seed, with_costs):
    data, units = with_units(kind, seed)
    partition = make_partition(data, seed, 0.1, 4, repeat=0, fold=seed % 4)
    splits = [(partition.train, partition.test.rows)]
    training_weights, out_of_bag = Folds.training_weights, Task.out_of_bag
    cases_without = TrainingSet.cases_without

    def noting_fold(folds, fold):
        splits.append((training_weights(folds, fold), folds.held_out(fold).rows))
        return splits[-1][0]

    def noting_bag(task, sample):
        splits.append((sample, out_of_bag(task, sample).rows))
        return out_of_bag(task, sample)

    def noting_robust(training, held_out):
        cases = cases_without(training, held_out)
        splits.append((np.bincount(training.task_rows, cases, len(data)), training.task_rows[held_out]))
        return cases

    costs = from_matrix(np.array([[0, 1.0], [3, 0]]), data.schema.classes) if with_costs else None
    learner = replace(small_learner(*variant), costs=costs)
    with (
        patch.object(Folds, "training_weights", noting_fold),
        patch.object(Task, "out_of_bag", noting_bag),
        patch.object(TrainingSet, "cases_without", noting_robust),
    ):
        fit(learner, partition.data, partition.training_weights(), seed=seed, prune=True)
    name, options = variant
    holds_out = name in ("stacking", "grading", "limited-discrepancy", "rules", "robust")
    assert len(splits) > 1 or not (holds_out or {"performance", "out-of-bag"} & set(options.values()))
    for trained, held_out in splits:
        assert set(units[trained > 0]).isdisjoint(units[held_out])


@pytest.mark.parametrize("kind", KINDS)
def test_each_unit_is_in_one_fold_and_one_part(kind):
    data, units = with_units(kind, seed=0)
    task = task_of(data, data.training_weights())
    for folds in (task.folds(0, 5), task.split(0, 5).fold):
        assert len(set(zip(units, folds, strict=True))) == len(set(units)) and set(folds) == set(range(5))


def test_a_bag_holds_whole_groups_but_draws_copies_one_by_one_unless_it_is_judged_on_the_rest():
    def is_whole(kind, **how):
        data, units = with_units(kind, seed=0)
        return len(set(zip(units, task_of(data, **how).sample(0), strict=True))) == len(set(units))

    assert is_whole("groups") and is_whole("copies", judges_out_of_bag=True) and not is_whole("copies")


def test_under_an_order_inner_folds_hold_runs_of_rows():
    data = replace(mixed(200), fold_column=FoldColumn("order", "day", np.arange(200)), unit_rule="rows")
    assert np.ptp(task_of(data).folds(0, 4).reshape(20, 10), axis=1).max() == 0


def test_counts_are_split_and_bagged_case_by_case():
    counts = np.random.default_rng(0).integers(1, 400, 30) * 1.0
    task = task_of(replace(mixed(30), weights=counts).weighted_as("counts"), counts)
    folds = task.split(0, 5)
    assert (np.bincount(folds.rows, folds.weights) == counts).all()
    for label in set(task.y):
        assert np.ptp(np.bincount(folds.fold, folds.weights * (task.y[folds.rows] == label))) <= 1
    left_out = np.mean([task.out_of_bag(task.sample(key)).weights.sum() for key in range(20)])
    assert left_out / counts.sum() == pytest.approx(np.exp(-1), abs=0.005)
