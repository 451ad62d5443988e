"""What each method costs beyond its trees: total time over the time inside the tree core.

A run fits on nine tenths of a domain and scores the rest, as a cell of an experiment does. Both times come
from the same run, as the CPU time of one thread. Naive Bayes is a base learner but no tree, so it counts as
overhead; the ratio in brackets counts it with the trees. A ratio above the target of 1.5 is marked "!".
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any
from unittest.mock import patch

import click
import numpy as np

import c45ens.tree
from benchmarks.timing import print_header, print_row
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import METHODS, Learner, fit, make_learner
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.methods.naive_bayes import NaiveBayes

TARGET = 1.5
DOMAINS = ["vehicle", "krkp", "satimage"]
# Each label's method and options.
VARIANTS: dict[str, tuple[str, dict[str, str]]] = {
    **{name: (name, {}) for name in METHODS},
    **{f"bagging/{name}": ("bagging", {"combiner": name}) for name in COMBINERS if name != "own"},
    **{f"bagging/{name}": ("bagging", {"selection": name}) for name in ("kappa", "diversity", "out-of-bag")},
}

# What counts as time inside the core, and inside naive Bayes. A new way into either must be listed here.
TREE_FUNCTIONS = ("grow", "grow_variants", "prune", "redraw", "predict_each", "vote")
TIMED_METHODS = [
    ("trees", c45ens.tree.Tree, ("predict", "predict_proba", "reach")),
    ("trees", c45ens.tree.Forest, ("scores",)),
    ("bayes", NaiveBayes, ("learn", "predict_proba", "certainty")),
]


class Clock:
    """Adds up the time inside the functions that it wraps, not counting one inside another twice."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)  # by account
        self.busy = False

    def wrap(self, function: Callable[..., Any], account: str) -> Callable[..., Any]:
        @wraps(function)
        def timed(*args: Any, **kwargs: Any) -> Any:
            if self.busy:
                return function(*args, **kwargs)
            self.busy = True
            start = time.thread_time()
            try:
                return function(*args, **kwargs)
            finally:
                self.seconds[account] += time.thread_time() - start
                self.busy = False

        return timed

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Time the core and naive Bayes until the block ends."""
        # A module that imports a function holds it under a name of its own, so each module is patched.
        callers = [module for name, module in sys.modules.items() if name.startswith("c45ens.ensembles")]
        with ExitStack() as patches:
            for name in TREE_FUNCTIONS:
                function = getattr(c45ens.tree, name)
                timed = self.wrap(function, "trees")
                for module in callers:
                    if getattr(module, name, None) is function:
                        patches.enter_context(patch.object(module, name, timed))
            for account, owner, names in TIMED_METHODS:
                for name in names:
                    patches.enter_context(patch.object(owner, name, self.wrap(getattr(owner, name), account)))
            yield


def measure(clock: Clock, learner: Learner, data: Dataset, seconds: float) -> tuple[float, float]:
    """The ratio, and the ratio with naive Bayes counted among the trees."""
    weights = (np.arange(len(data)) % 10 > 0).astype(float)
    test_rows = np.flatnonzero(weights == 0)
    clock.seconds.clear()
    start = time.thread_time()
    seed = 0
    total = 0.0
    while total < seconds:
        fit(learner, data, weights, seed=seed, prune=True).predict_held_out(data.X, test_rows)
        seed += 1
        total = time.thread_time() - start
    return total / clock.seconds["trees"], total / sum(clock.seconds.values())


def ratio_text(clock: Clock, learner: Learner, data: Dataset, seconds: float) -> str:
    try:
        ratio, with_bayes = measure(clock, learner, data, seconds)
    except InputError:
        return "unsuited"
    mark = "!" if ratio > TARGET else ""
    bracket = f" ({with_bayes:.2f})" if with_bayes != ratio else ""
    return f"{ratio:.2f}{mark}{bracket}"


@click.command(help=__doc__)
@click.option("--domain", "domains", multiple=True, default=DOMAINS, show_default=True)
@click.option("--method", "labels", multiple=True, type=click.Choice(list(VARIANTS)))
@click.option("--size", type=int, help="Ensemble size; by default each method's own.")
@click.option("--seconds", default=0.2, show_default=True, help="Repeat each fit for at least this long.")
def main(domains: tuple[str, ...], labels: tuple[str, ...], size: int | None, seconds: float) -> None:
    datasets = [load_dataset(name) for name in domains]
    for data in datasets:
        _ = data.ranks  # once per data set, not per fit
    clock = Clock()
    print_header("method", *domains)
    with clock.installed():
        for label in labels or VARIANTS:
            name, options = VARIANTS[label]
            learner = make_learner(name, options, size=size if METHODS[name].default_size else None)
            print_row(label, *(ratio_text(clock, learner, data, seconds) for data in datasets))


if __name__ == "__main__":
    main()
