"""The parts of `robust`, against plain NumPy and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from c45ens.ensembles.robust import boosting
from c45ens.ensembles.robust._elementary import exp, log, softmax
from c45ens.ensembles.robust.binning import quantile_edges
from c45ens.ensembles.robust.blend import Blend, fit_blend
from c45ens.ensembles.robust.packed_trees import PackedTrees
from c45ens.ensembles.robust.training_set import training_set
from c45ens.tree import TreeSettings
from c45ens.tree.simd.builds import load_build, usable_builds
from tests.ensembles.samples import fitted, mixed, numeric, same_model, task_of

pytestmark = pytest.mark.filterwarnings("error")


def test_the_elementary_functions_agree_with_numpy():
    x = np.random.default_rng(0).normal(0, 30, (500, 4))
    np.testing.assert_allclose(exp(x), np.exp(x), rtol=1e-13)
    np.testing.assert_allclose(log(np.exp(x)), x, atol=1e-13)
    np.testing.assert_allclose(softmax(x), special.softmax(x, axis=1), rtol=1e-12)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=50))
def test_each_of_a_few_values_gets_a_bin_of_its_own(values):
    distinct = np.unique(values)
    assert quantile_edges(np.array(values)).searchsorted(distinct).tolist() == list(range(len(distinct)))


def test_a_common_value_leaves_the_other_bins_to_the_rest():
    values = np.append(np.zeros(9000), np.arange(1, 1001))
    sizes = np.bincount(quantile_edges(values).searchsorted(values))
    assert 240 < len(sizes) <= 255 and sizes[0] == 9000 and sizes[1:].max() <= 6


def test_new_rows_get_the_bins_that_a_search_gives():
    data, new = mixed(600), mixed(300, seed=1)
    binning = training_set(task_of(data)).binning
    for column, found in enumerate(binning.table(new.X).T):
        values, entries = new.X[:, binning.attributes[column]], binning.entries_of(column)
        known = ~np.isnan(values)
        if binning.is_nominal[column]:
            assert (found[known] == entries[values[known].astype(int)]).all()
        else:
            assert (found[known] == entries.searchsorted(values[known])).all()
        assert (found[~known] == binning.unknown_bins[column]).all()


@pytest.mark.parametrize("n_classes", [2, 4])
def test_each_leaf_takes_the_newton_step_of_the_rows_that_are_not_held_out(n_classes):
    data = mixed(5000, n_classes)
    training = training_set(task_of(data, np.random.default_rng(0).uniform(0.5, 2, 5000)))
    held_out, labels = training.held_out[0], np.eye(n_classes)[training.y]
    cases = training.cases_without(held_out)[:, None]
    sequence = boosting.TreeSequence(training, held_out, TreeSettings(), seed=0)
    scores = np.tile(np.log(training.class_weights), (5000, 1))
    for tree, steps in sequence.grow(range(6)):
        proba, leaves = special.softmax(scores, axis=1), tree.reach(training.data.X)[1]
        for leaf in np.unique(leaves):
            gradient = (cases * (labels - proba))[leaves == leaf].sum(axis=0)
            hessian = (cases * proba * (1 - proba))[leaves == leaf].sum(axis=0)
            step = boosting.LEARNING_RATE * (1 - 1 / n_classes) * gradient / (hessian + boosting.RIDGE)
            assert steps[leaf] == pytest.approx((step / boosting.SCORE_UNIT).clip(-127, 127), abs=0.51)
        scores += steps[leaves] * boosting.SCORE_UNIT
        packed = PackedTrees.of([tree], [steps]).unpacked(n_classes, boosting.SCORE_UNIT)[0]
        np.testing.assert_allclose(packed.predict_proba(training.data.X), steps[leaves] * boosting.SCORE_UNIT)
    assert tree.leaf_count > 10
    np.testing.assert_allclose(sequence.proba, special.softmax(scores, axis=1), atol=1e-5)


@pytest.mark.parametrize("build", usable_builds()[1:])
@pytest.mark.parametrize("n_classes", [2, 5])
def test_every_build_gives_the_same_model(build, n_classes, monkeypatch):
    data = mixed(5000, n_classes)
    fastest = fitted("robust", data, size=20)
    monkeypatch.setattr(boosting, "_Booster", load_build("c45ens.ensembles.robust._booster", build).Booster)
    assert same_model(fitted("robust", data, size=20), fastest)


def test_the_blend_that_drew_the_labels_is_found():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 2, (2, 30_000, 3))
    proba = 0.8 * special.softmax(1.2 * scores[0] + 0.3 * scores[1] + [0.5, 0, -0.5], axis=1) + 0.2 / 3
    np.testing.assert_allclose(Blend(np.array([1.2, 0.3]), np.array([0.5, 0, -0.5]), 0.2)(*scores), proba)
    blend = fit_blend(list(scores), rng.multinomial(1, proba).argmax(axis=1), np.ones(30_000))
    assert (*blend.slopes, blend.floor, *blend.biases) == pytest.approx(
        (1.2, 0.3, 0.2, 0.5, 0, -0.5), abs=0.06
    )


@pytest.mark.parametrize(
    ("n_rows", "n_folds", "fold_rows"), [(1000, 5, 200), (40_000, 2, 8000), (120_000, 1, 10_000)]
)
def test_a_larger_table_holds_out_a_smaller_share(n_rows, n_folds, fold_rows):
    data = numeric(np.random.default_rng(0).random(n_rows), np.arange(n_rows) % 2)
    assert [len(rows) for rows in training_set(task_of(data)).held_out] == [fold_rows] * n_folds
