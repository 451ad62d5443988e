"""How often each significance test finds a difference between two learners that are truly equal.

The class shifts two blocks of attributes alike. Each learner is a pruned C4.5 tree that sees one block, so
by symmetry their expected errors are equal. Every trial draws new data and really trains them, so that
the overlap between training sets has its effect.

The tests over many domains get three methods whose losses are drawn alike, with and without ties.
"""

from collections import Counter

import click
import numpy as np
from scipy.stats import binomtest

from c45ens.analysis.ranking import friedman, wilcoxon
from c45ens.analysis.significance import LEVEL, TESTS, Paired
from c45ens.datasets.dataset import Dataset
from c45ens.estimators.validation import as_table, training_data
from c45ens.experiment.splits import stratify
from c45ens.report.rendering import render
from c45ens.report.table import Table
from c45ens.tree import TreeSettings, grow, prune

CASES = 300
BLOCKS = np.arange(6).reshape(2, 3)  # the attributes that each learner sees
SHIFT = 1.0  # between the classes' means, in standard deviations
SETTINGS = TreeSettings()

# Each design's repeats and folds, and the tests that fit it. One fold is train/test.
DESIGNS = {
    "10 folds": (1, 10, ["paper", "corrected-t", "mcnemar"]),
    "3 repeats of 10 folds": (3, 10, ["paper", "corrected-t"]),
    "5 repeats of 2 folds": (5, 2, ["5x2cv-t", "5x2cv-f"]),
    "train on 2/3, test on 1/3": (1, 1, ["paper", "mcnemar"]),
}
DOMAIN_COUNTS = (2, 3, 5, 8, 10, 15, 20, 30)
TIED_VALUES = 4  # so a quarter of the differences are zero, and the rest have three sizes


def draw_data(random: np.random.Generator) -> Dataset:
    y = random.integers(2, size=CASES)
    return training_data(as_table(random.normal(SHIFT * y[:, None], size=(CASES, BLOCKS.size))), y)[0]


def misclassified(data: Dataset, test: np.ndarray, attributes: np.ndarray) -> np.ndarray:
    weights = np.where(test, 0.0, 1.0)
    tree = prune(grow(data, weights, SETTINGS, attributes=attributes), data, weights, SETTINGS)
    return np.asarray(tree.predict(data.X, np.flatnonzero(test)) != data.y[test])


def evaluate(data: Dataset, repeats: int, folds: int, random: np.random.Generator) -> Paired:
    """The two learners' errors on the same folds."""
    counts = np.zeros((5, repeats, folds), dtype=int)
    for repeat in range(repeats):
        parts = stratify(data.y, folds if folds > 1 else 3, int(random.integers(2**63)))
        for fold in range(folds):
            test = parts == fold
            first, second = (misclassified(data, test, block) for block in BLOCKS)
            only_first, only_second = first & ~second, second & ~first
            counts[:, repeat, fold] = (
                first.sum(),
                second.sum(),
                only_first.sum(),
                only_second.sum(),
                test.sum(),
            )
    first, second, only_first, only_second, n_test = counts
    return Paired(first, second, n_test, CASES - n_test, lambda: (only_first.sum(), only_second.sum()))


def wilcoxon_of_first_two(losses: np.ndarray) -> float:
    return wilcoxon(losses[:, 0] - losses[:, 1])


def over_domains(trials: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    rows = []
    for name, test in {"Friedman": friedman, "Wilcoxon": wilcoxon_of_first_two}.items():
        for tied in (False, True):
            row = [f"{name}, with ties" if tied else name]
            for n_domains in DOMAIN_COUNTS:
                losses = random.random((trials, n_domains, 3))
                if tied:
                    losses = np.floor(losses * TIED_VALUES)
                row.append(f"{np.mean([test(trial) <= LEVEL for trial in losses]):.1%}")
            rows.append(row)
    title = f"False alarms at the 5% level by number of domains, in {trials} trials with seed {seed}"
    return Table(title, ["Domains", *map(str, DOMAIN_COUNTS)], rows)


def on_one_domain(trials: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    alarms: Counter[tuple[str, str]] = Counter()
    for _ in range(trials):
        data = draw_data(random)
        for design, (repeats, folds, tests) in DESIGNS.items():
            pair = evaluate(data, repeats, folds, random)
            for test in tests:
                is_alarm = TESTS[test].run(pair).outcome != 0
                alarms[design, test] += 1 if is_alarm else 0
    rows = []
    for (design, test), count in alarms.items():
        low, high = binomtest(count, trials).proportion_ci(method="wilson")
        rows.append([design, test, f"{count / trials:.1%}", f"{low:.1%} to {high:.1%}"])
    title = f"False alarms at the 5% level, in {trials} trials with seed {seed}"
    return Table(title, ["Design", "Test", "Rate", "95% interval"], rows, labels=2)


PARTS = {"one-domain": on_one_domain, "ranks": over_domains}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--trials", type=click.IntRange(1), default=2000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(parts: tuple[str, ...], trials: int, seed: int) -> None:
    for part in parts or PARTS:
        click.echo(render(PARTS[part](trials, seed), "markdown"))


if __name__ == "__main__":
    main()
