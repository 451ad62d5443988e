"""The order in which cells run, and how much work is left."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from c45ens.experiment.design import CellId, Design, Series

_RIVAL_TREES = 100  # a rival's cost is unknown until it has run once: take it for a forest


def guess_cost(design: Design, series: Series, n_attributes: int) -> float:
    """The work in one cell, in arbitrary units: trees x values x depth."""
    method, n_rows = design.methods[series.method], design.domains[series.domain].n_rows
    trees = _RIVAL_TREES if method.is_rival else method.size or 1
    n_classes = len(design.domains[series.domain].classes)
    depth = math.log2(n_rows + 1) * math.log2(n_classes + 1) * (1 + 5 * series.noise)
    return float(trees * n_rows * (n_attributes + 10) * depth)


@dataclass
class _Work:
    guess: float
    cells: list[CellId] = field(default_factory=list)
    timed: int = 0
    seconds: float = 0.0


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
        self._seconds = 0.0
        self._guessed = 0.0  # what the timed cells were guessed to cost

    def __iter__(self) -> Iterator[CellId]:
        for work in sorted(self._work.values(), key=lambda work: -work.guess):
            yield work.cells[0]
        for work in sorted(self._work.values(), key=lambda work: -self._expected(work)):
            yield from work.cells[1:]

    def _expected(self, work: _Work) -> float:
        if work.timed:
            return work.seconds / work.timed
        return work.guess * (self._seconds / self._guessed if self._guessed else 1)

    def record(self, cell: CellId, seconds: float) -> None:
        work = self._work[cell.series]
        work.timed += 1
        work.seconds += seconds
        self._seconds += seconds
        self._guessed += work.guess

    def share_done(self) -> float:
        """The share of the work, not of the cells, that is finished."""
        left = sum(self._expected(work) * (len(work.cells) - work.timed) for work in self._work.values())
        return self._seconds / (self._seconds + left) if left else 1.0
