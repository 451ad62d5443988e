"""The order in which cells run, and how much work is left."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from c45ens.experiment.design import CellId, Design, Series

# These shape a rough guess, which decides only the order of the first cells and the first estimates of time.
_OVERHEAD_ATTRIBUTES = 10  # a row's fixed cost, as so many more attributes
_DEPTH_PER_NOISE = 5  # noise deepens trees: 20% of it counts as twice the depth


def guess_cost(design: Design, series: Series, n_attributes: int) -> float:
    """The work in one cell, in arbitrary units: trees x values x depth."""
    domain = design.domains[series.domain]
    trees = design.methods[series.method].settings.guessed_trees
    values = domain.n_rows * (n_attributes + _OVERHEAD_ATTRIBUTES)
    clean_depth = math.log2(domain.n_rows + 1) * math.log2(len(domain.classes) + 1)
    return trees * values * (clean_depth * (1 + _DEPTH_PER_NOISE * series.noise))


@dataclass
class _Work:
    """The cells to compute of one series."""

    guess: float  # the cost of each, by `guess_cost`
    cells: list[CellId] = field(default_factory=list)
    timed: int = 0  # how many have finished
    seconds: float = 0.0  # what those took in all


class Schedule:
    """One cell of each series runs first, to time it. The rest follow, slowest first.

    So the time left rests on measurements early, and the last cells are too short to leave a worker idle.
    """

    def __init__(self, design: Design, cells: Iterable[CellId], n_attributes: dict[str, int]) -> None:
        self._work: dict[Series, _Work] = {}
        for cell in cells:
            series = cell.series
            if series not in self._work:
                self._work[series] = _Work(guess_cost(design, series, n_attributes[cell.domain]))
            self._work[series].cells.append(cell)
        self.domains = sorted({series.domain for series in self._work})
        self.total = sum(len(work.cells) for work in self._work.values())
        self._seconds = 0.0  # what the timed cells took
        self._guessed = 0.0  # what the timed cells were guessed to cost

    def __iter__(self) -> Iterator[CellId]:
        for work in sorted(self._work.values(), key=lambda work: -work.guess):
            yield work.cells[0]
        # Executors take cells only as they need them, so most series have been timed by now.
        for work in sorted(self._work.values(), key=lambda work: -self._expected(work)):
            yield from work.cells[1:]

    def _expected(self, work: _Work) -> float:
        """The seconds that one of these cells takes: as timed, or else by its guess and the pace so far."""
        if work.timed:
            return work.seconds / work.timed
        return work.guess * (self._seconds / self._guessed if self._guessed else 1)

    def record(self, cell: CellId, seconds: float) -> None:
        """Note that a cell has finished."""
        work = self._work[cell.series]
        work.timed += 1
        work.seconds += seconds
        self._seconds += seconds
        self._guessed += work.guess

    def share_done(self) -> float:
        """The share of the work, not of the cells, that is finished."""
        left = sum(self._expected(work) * (len(work.cells) - work.timed) for work in self._work.values())
        return self._seconds / (self._seconds + left) if left else 1.0
