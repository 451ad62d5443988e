"""How much sooner more threads fit one large tree, and boosting. Encoding and ranking are included.

The ceiling is what this machine gains on as many separate fits at once: virtual cores may share a real one.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import click

from benchmarks.inputs import generate
from benchmarks.timing import best_times, print_header, print_row
from c45ens import BoostedC45Classifier, C45Classifier
from c45ens.common.threads import thread_map
from c45ens.estimators.base import C45Estimator


class Fit(NamedTuple):
    name: str
    estimator: Callable[..., C45Estimator]
    rows: int
    columns: int
    budget: float  # seconds


FITS = [
    Fit("one tree", C45Classifier, rows=1_000_000, columns=50, budget=12),
    Fit("boosting, 10 rounds", partial(BoostedC45Classifier, 10), rows=200_000, columns=20, budget=8),
    Fit("one tree", C45Classifier, rows=30_000, columns=20, budget=1),
    Fit("one tree", C45Classifier, rows=1_000, columns=20, budget=1),
    Fit("boosting, 10 rounds", partial(BoostedC45Classifier, 10), rows=1_000, columns=20, budget=1),
]


def fit_separately(estimator: Callable[..., C45Estimator], X: object, y: object, threads: int) -> None:
    list(thread_map(lambda _: estimator().fit(X, y), range(threads), threads))


@click.command(help=__doc__)
@click.argument("threads", default=2)
@click.option("--share", default=1.0, show_default=True, help="Multiply the rows of every table by this.")
def main(threads: int, share: float) -> None:
    print_header("fit", "table", "seconds on 1 thread", f"on {threads}", "speed-up", "ceiling")
    for name, estimator, rows, columns, budget in FITS:
        X, y = generate(round(rows * share), columns, classes=2)
        fits = [partial(estimator(n_jobs=jobs).fit, X, y) for jobs in (1, threads)]
        separate_fits = partial(fit_separately, estimator, X, y, threads)
        one, many, separately = best_times([*fits, separate_fits], budget * share)
        print_row(
            name,
            f"{len(y):,} x {columns}",
            f"{one:.3g}",
            f"{many:.3g}",
            f"{one / many:.2f}x",
            f"{threads * one / separately:.2f}x",
        )


if __name__ == "__main__":
    main()
