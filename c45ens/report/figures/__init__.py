"""The figures by name."""

from collections.abc import Callable, Mapping
from typing import Any

from c45ens.report.figures.canvas import Plot
from c45ens.report.figures.differences import kohavi, size
from c45ens.report.figures.members import kappa, weights
from c45ens.report.figures.probabilities import calibration, roc
from c45ens.report.figures.ranks import ranks
from c45ens.report.figures.trends import convergence, labels, noise

FigureSpec = tuple[str, str, dict[str, Any]]  # file stem, name of the figure, its options

# Each takes a run's Scores, and as keywords the options of `c45ens plot` that it obeys.
# It raises InputError if it does not apply to the run. The first line of its docstring is its help.
FIGURES: Mapping[str, Callable[..., Plot]] = {
    figure.__name__: figure
    for figure in (kappa, kohavi, size, weights, convergence, noise, ranks, labels, roc, calibration)
}
TAKE_A_METRIC = ("kohavi", "size", "noise", "ranks")  # the others need more than the final answers
