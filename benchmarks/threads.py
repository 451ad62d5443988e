"""How much sooner more threads fit one large tree, and boosting. Encoding and ranking are included.

The ceiling is what this machine gains on as many separate fits at once: virtual cores may share a real one.

python -m benchmarks.threads [THREADS] [SHARE OF THE ROWS]
"""

import sys
from collections.abc import Callable
from functools import partial

from benchmarks.inputs import generate
from benchmarks.timing import best_times, print_header, print_row
from c45ens import BoostedC45Classifier, C45Classifier
from c45ens.common.threads import thread_map
from c45ens.estimators.base import C45Estimator

FITS: list[tuple[str, Callable[..., C45Estimator], int, int, float]] = [  # with the rows, columns and seconds
    ("one tree", C45Classifier, 1_000_000, 50, 12),
    ("boosting, 10 rounds", partial(BoostedC45Classifier, 10), 200_000, 20, 8),
    ("one tree", C45Classifier, 30_000, 20, 1),
    ("one tree", C45Classifier, 1_000, 20, 1),
    ("boosting, 10 rounds", partial(BoostedC45Classifier, 10), 1_000, 20, 1),
]


def side_by_side(estimator: Callable[..., C45Estimator], X: object, y: object, threads: int) -> None:
    list(thread_map(lambda _: estimator().fit(X, y), range(threads), threads))


def main(threads: int, share: float) -> None:
    print_header("fit", "table", "seconds on 1 thread", f"on {threads}", "speed-up", "ceiling")
    for name, estimator, rows, columns, budget in FITS:
        X, y = generate(round(rows * share), columns, classes=2)
        fits = [partial(estimator(n_jobs=jobs).fit, X, y) for jobs in (1, threads)]
        one, many, apart = best_times(
            [*fits, partial(side_by_side, estimator, X, y, threads)], budget * share
        )
        print_row(
            name,
            f"{len(y):,} x {columns}",
            f"{one:.3g}",
            f"{many:.3g}",
            f"{one / many:.2f}x",
            f"{threads * one / apart:.2f}x",
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2, float(sys.argv[2]) if sys.argv[2:] else 1)
