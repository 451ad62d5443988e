"""Any number of threads gives the same tree, bit for bit, and they stop together."""

import signal
import threading
from dataclasses import replace

import numpy as np
import pytest

from c45ens.common.progress import watched_by
from c45ens.common.threads import checkpoint, thread_map
from c45ens.ensembles import fit, make_learner
from c45ens.tree import Randomization, TreeSettings, grow_variants, growing
from c45ens.tree.induction.parallel_grower import ParallelGrower
from tests.tree.tables import random_problem, table

SHARED = replace(growing.FASTEST, min_task_size=0)


def bits(trees):
    return [array.tobytes() for tree in trees for array in (tree.nodes, tree.class_weights, tree.subsets)]


@pytest.fixture
def tasks(monkeypatch):
    """Two lists, which collect the tasks that are handed over for growing and for pruning."""
    grown, pruned, grow_later, prune_all = [], [], ParallelGrower.grow_later, ParallelGrower.prune_all
    monkeypatch.setattr(
        ParallelGrower, "grow_later", lambda parallel, one: (grown.append(one), grow_later(parallel, one))
    )
    monkeypatch.setattr(
        ParallelGrower, "prune_all", lambda parallel, many: (pruned.extend(many), prune_all(parallel, many))
    )
    return grown, pruned


def problem(kind, seed):
    data, weights, settings = random_problem(seed, 2000)
    how = {"paths": SHARED}
    if kind == "subsets":
        data, weights, settings = random_problem(seed, 2000, kinds=(0, 3, 5, 9))
        settings = settings.model_copy(update={"subsets": True})
    elif kind == "randomized":
        how |= {"randomization": Randomization(), "seed": seed}
    elif kind == "sparse tests":
        data, weights, settings = random_problem(seed, 2000, kinds=(0, 3, 70))
        rng = np.random.default_rng(seed)
        wide = np.where(rng.random(2000) < 0.1 * (seed % 2), np.nan, data.y + rng.integers(8, size=2000))
        data = table(np.c_[data.X, wide], data.y, [*data.schema.n_levels, 300])
    elif kind == "depth limit":
        settings = settings.model_copy(update={"max_depth": 3 + seed // 2})
    elif kind == "counted":
        how["paths"] = replace(SHARED, values_per_case=np.inf)
    elif kind == "no shortcuts":
        how["paths"] = replace(SHARED, pruning_shortcuts=False)
    elif kind == "costs":
        data, how["costs"] = data.relabel(data.y % 2, (0, 1)), np.array([1.0, 3.0])
    return data, weights, settings, how


@pytest.mark.parametrize(
    "kind",
    ["plain", "subsets", "randomized", "sparse tests", "counted", "no shortcuts", "costs", "depth limit"],
)
def test_threads_change_no_bit(kind, tasks):
    for seed in range(16):  # with every kind of weights, and unknown values if it is odd
        data, weights, settings, how = problem(kind, seed)
        expected = bits(grow_variants(data, weights, settings, [True, False], **how))
        for jobs in (2, 3, 16):
            assert bits(grow_variants(data, weights, settings, [True, False], jobs, **how)) == expected
    assert min(map(len, tasks)) > 100


@pytest.mark.parametrize("seed", range(8))
def test_sharing_nodes_by_attribute_changes_no_bit(seed, monkeypatch):
    data, weights, settings = random_problem(seed, 600)
    rng, by_attribute, run_all = np.random.default_rng(seed), [], ParallelGrower.run_all
    monkeypatch.setattr(
        ParallelGrower,
        "run_all",
        lambda parallel, calls: (by_attribute.append(len(calls)), run_all(parallel, calls)),
    )
    more = rng.normal(size=(600, 13)) + 0.3 * data.y[:, None]
    more[rng.random(more.shape) < 0.05 * (seed % 2)] = np.nan
    data = table(np.c_[data.X, more], data.y, [*data.schema.n_levels, *[0] * 13])
    expected = bits(grow_variants(data, weights, settings, [True, False]))
    switched_off = replace(SHARED, attribute_parallel=False)
    assert bits(grow_variants(data, weights, settings, [True, False], 3, paths=switched_off)) == expected
    assert not by_attribute
    for jobs in (2, 3, 16):
        assert bits(grow_variants(data, weights, settings, [True, False], jobs, paths=SHARED)) == expected
    assert {2, 3} <= set(by_attribute)


def large_table(rows=45_000):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 12))
    y = (X[:, 0] * X[:, 1] + X[:, 2] + X[:, 5] + rng.normal(size=rows) / 2 > 0).astype(int)
    X[:, 4:8], X[:, 8:] = X[:, 4:8].round(1), rng.integers(4, size=(rows, 4))
    X[rng.random(X.shape) < 0.01] = np.nan
    return table(X, y, [0] * 8 + [4] * 4)


def test_boosting_ranks_grows_and_classifies_alike_on_threads(tasks):
    def boosted(jobs):
        data = large_table()
        model = fit(make_learner("boosting", size=2), data, np.ones(len(data)), seed=0, prune=True, jobs=jobs)
        return bits(model.trees)

    alone = boosted(1)
    assert not any(tasks)
    assert boosted(3) == alone
    assert all(tasks)


def test_small_tables_and_trees_on_threads_of_their_own_are_not_shared(tasks):
    data, weights, settings = random_problem(0, 2000)
    grow_variants(data, weights, settings, [True], 4)
    list(thread_map(lambda _: grow_variants(data, weights, settings, [True], 4, paths=SHARED), range(2), 2))
    assert not any(tasks)


@pytest.fixture
def ctrl_c():
    """Have SIGINT raise KeyboardInterrupt, even in a background job, for which a shell turns it off."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_an_error_or_ctrl_c_ends_every_thread(error, monkeypatch, ctrl_c):
    first, stopped, before = threading.Lock(), [], threading.active_count()

    def work(parallel, job, task):
        if first.acquire(blocking=False):
            try:
                for _ in range(2000):
                    checkpoint()
                    threading.Event().wait(0.005)
            except BaseException:
                stopped.append(task)
                raise
        elif error is MemoryError:
            raise MemoryError
        elif once.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    once = threading.Lock()
    monkeypatch.setattr(ParallelGrower, "_work", work)
    data = large_table(5000)
    with pytest.raises(error):
        grow_variants(data, np.ones(len(data)), TreeSettings(), [True], 3, paths=SHARED)
    assert stopped
    assert threading.active_count() == before


def test_a_subtree_that_was_never_cut_is_not_grafted(monkeypatch):
    monkeypatch.setattr(ParallelGrower, "prune_all", lambda parallel, tasks: tasks[0].graft(True))
    data = large_table(5000)
    with pytest.raises(RuntimeError, match="never cut"):
        grow_variants(data, np.ones(len(data)), TreeSettings(), [True], 3, paths=SHARED)


@pytest.mark.parametrize("kind", ["plain", "subsets", "sparse tests", "no shortcuts", "costs", "depth limit"])
@pytest.mark.parametrize("jobs", [1, 3])
def test_the_classes_that_pruning_shows_are_the_trees_predictions(kind, jobs):
    n_written = 0
    for seed in range(16):
        data, weights, settings, how = problem(kind, seed)
        classes = np.full(len(data), -1, dtype=np.int32)
        tree, _ = grow_variants(data, weights, settings, [True, False], jobs, classes, **how)
        if (classes >= 0).any():
            assert (classes == np.where(weights > 0, tree.predict(data.X), -1)).all()
            n_written += 1
    assert n_written >= 6


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_shares_of_settled_cases_add_up_to_nearly_all(jobs):
    data, shares = large_table(150_000), []
    with watched_by(lambda unit, share: shares.append(share)):
        grow_variants(data, np.ones(len(data)), TreeSettings(), [False], jobs)
    assert 0.6 < sum(shares) < 1 + 1e-9
