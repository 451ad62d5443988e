"""What each method costs beyond its trees: total time over the time inside the tree core.

    python -m benchmarks.overhead [--domain NAME]... [--method LABEL]... [--size N] [--seconds S]

A run fits on nine tenths of a domain and scores the rest, as a cell of an experiment does. Both times come
from the same run, as the CPU time of one thread. Naive Bayes is a base learner but no tree, so it counts as
overhead; the ratio in brackets counts it with the trees. A ratio above the target of 1.5 is marked "!".
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
import numpy as np

import c45ens.tree
from c45ens.common.errors import InputError
from c45ens.datasets.dataset import Dataset
from c45ens.datasets.loading import load_dataset
from c45ens.ensembles import METHODS, Learner, fit, make_learner
from c45ens.ensembles.combiners import COMBINERS
from c45ens.ensembles.methods.naive_bayes import NaiveBayes

TARGET = 1.5
DOMAINS = ["vehicle", "krkp", "satimage"]
VARIANTS: dict[str, tuple[str, dict[str, str]]] = {
    **{name: (name, {}) for name in METHODS},
    **{f"bagging/{name}": ("bagging", {"combiner": name}) for name in COMBINERS if name != "own"},
    **{f"bagging/{name}": ("bagging", {"selection": name}) for name in ("kappa", "diversity", "out-of-bag")},
}


class Clock:
    """Adds up the time inside the functions that it wraps, not counting one inside another twice."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.busy = False

    def wrap(self, function: Callable[..., Any], account: str) -> Callable[..., Any]:
        @wraps(function)
        def timed(*args: Any, **kwargs: Any) -> Any:
            if self.busy:
                return function(*args, **kwargs)
            self.busy, start = True, time.thread_time()
            try:
                return function(*args, **kwargs)
            finally:
                self.seconds[account] += time.thread_time() - start
                self.busy = False

        return timed

    def install(self) -> None:
        modules = [module for name, module in sys.modules.items() if name.startswith("c45ens.ensembles")]
        for name in ("grow", "grow_variants", "prune", "redraw", "predict_each", "vote"):
            function = getattr(c45ens.tree, name)
            timed = self.wrap(function, "trees")
            for module in modules:
                if getattr(module, name, None) is function:
                    setattr(module, name, timed)
        for name in ("predict", "predict_proba", "reach"):
            setattr(c45ens.tree.Tree, name, self.wrap(getattr(c45ens.tree.Tree, name), "trees"))
        c45ens.tree.Forest.scores = self.wrap(c45ens.tree.Forest.scores, "trees")  # type: ignore[method-assign]
        for name in ("learn", "predict_proba", "certainty"):
            setattr(NaiveBayes, name, self.wrap(getattr(NaiveBayes, name), "bayes"))


def measure(clock: Clock, learner: Learner, data: Dataset, seconds: float) -> tuple[float, float]:
    """The ratio, and the ratio with naive Bayes counted among the trees."""
    weights = (np.arange(len(data)) % 10 > 0).astype(float)
    test_rows = np.flatnonzero(weights == 0)
    clock.seconds.clear()
    start, seed, total = time.thread_time(), 0, 0.0
    while total < seconds:
        fit(learner, data, weights, seed=seed, prune=True).predict_held_out(data.X, test_rows)
        seed, total = seed + 1, time.thread_time() - start
    return total / clock.seconds["trees"], total / sum(clock.seconds.values())


@click.command(help=__doc__)
@click.option("--domain", "domains", multiple=True, default=DOMAINS, show_default=True)
@click.option("--method", "labels", multiple=True, type=click.Choice(list(VARIANTS)))
@click.option("--size", type=int, help="Ensemble size; by default each method's own.")
@click.option("--seconds", default=0.2, show_default=True, help="Repeat each fit for at least this long.")
def main(domains: tuple[str, ...], labels: tuple[str, ...], size: int | None, seconds: float) -> None:
    clock, datasets = Clock(), [load_dataset(name) for name in domains]
    clock.install()
    for data in datasets:
        _ = data.ranks  # once per data set, not per fit
    print(f"{'':24}" + "".join(f"{name:>16}" for name in domains))
    for label in labels or VARIANTS:
        name, options = VARIANTS[label]
        learner, cells = make_learner(name, options, size=METHODS[name].default_size and size), []
        for data in datasets:
            try:
                ratio, with_bayes = measure(clock, learner, data, seconds)
            except InputError:
                cells.append("unsuited ")
                continue
            bracket = f"({with_bayes:.2f}) " if with_bayes != ratio else ""
            cells.append(f"{bracket}{ratio:.2f}{'!' if ratio > TARGET else ' '}")
        print(f"{label:24}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
