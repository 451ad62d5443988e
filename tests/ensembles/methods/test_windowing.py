"""C4.5's windowing."""

from itertools import pairwise

import numpy as np

from c45ens.ensembles.methods import windowing
from tests.ensembles.samples import fitted, mixed, task_of


def test_the_window_grows_until_the_tree_is_right_outside_it(monkeypatch):
    data, grow, windows = mixed(400, noise=0.05), windowing.grow, []

    def watched(data, window, *rest, **named):
        windows.append(window > 0)
        return grow(data, window, *rest, **named)

    monkeypatch.setattr(windowing, "grow", watched)
    trees = [tree for tree, _, _ in windowing.cycles(task_of(data), windowing.WindowingOptions(), 0)]
    missed = [(tree.predict(data.X) != data.y) & ~window for tree, window in zip(trees, windows, strict=True)]
    assert windows[0].sum() == 80 and len(windows) > 2 and not missed[-1].any()
    for (before, after), wrong in zip(pairwise(windows), missed, strict=False):
        assert (after >= before).all() and (after & ~before <= wrong).all()
        assert after.sum() - before.sum() == max(min(wrong.sum(), 16), wrong.sum() // 2) > 0


def test_the_first_window_is_as_balanced_as_can_be():
    y = np.repeat([0, 2, 3], [50, 3, 20])
    chosen = windowing.balanced_start(y, np.random.default_rng(0).permutation(73), 20)
    assert np.bincount(y[chosen]).tolist() == [9, 0, 3, 8] and len(set(chosen)) == 20


def test_more_trials_never_raise_the_estimated_error():
    errors = [fitted("windowing", mixed(200), trials=n).tree.nodes["error"][0] for n in (1, 3, 10)]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0]
