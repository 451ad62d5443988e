"""The byte-reproducible files that tables are computed from.

`folds.csv` and `predictions.npz` are published. `probabilities.npz` is too large, so a folder may lack it.
"""

import zipfile
import zlib
from collections.abc import Iterable
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.common.spreadsheet import csv_lines
from c45ens.experiment.cell import Cell, count_errors, narrow
from c45ens.experiment.design import CellId, Series
from c45ens.experiment.folder.layout import damaged

FOLDS = "folds.csv"
PREDICTIONS = "predictions.npz"
PROBABILITIES = "probabilities.npz"
# An array is named by its series and its part. The part is a pruning, or one of these.
TESTED_ROWS = "rows"  # beside the probabilities
# Beside the predictions, if the rows have any. With weights, `n_test` is not a cell's number of rows.
WEIGHTS, SIZES, UNITS = "weights", "sizes", "units"
WEIGHED = ["n_test", "errors", "n_train"]  # the columns of folds.csv that count each row by its weight
_DAMAGE = (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error)  # what a damaged archive raises

SeriesCells = Iterable[tuple[CellId, Cell]]

# The columns of folds.csv, with the types that they are read as.
COLUMNS = {
    "domain": "str",
    "noise": "str",  # for Python to convert: rates are compared exactly, and pandas may be a bit off
    "method": "str",
    "pruning": "str",
    "repeat": "int64",
    "fold": "int64",
    "n_test": "float64",
    "errors": "float64",
    "members": "int64",
    "n_train": "float64",
    "selected": "int64",
    "converged_at": "int64",
    "stop_reason": "str",
}


def _guarded(label: str) -> str:
    """`read_folds` drops the apostrophe that guards a formula, so a label's own is doubled."""
    return f"'{label}" if label.startswith("'") else label


def _array_name(series: Series, part: str) -> str:
    """The name of an array's file within its archive."""
    return "/".join(quote(str(name), safe="") for name in (*series, part)) + ".npy"


def write_summary(folder: Path, results: Iterable[tuple[Series, SeriesCells]]) -> None:
    """Write the three files, holding one series of final predictions at a time."""
    with zipfile.ZipFile(folder / PROBABILITIES, "w") as probabilities:
        with (
            (folder / FOLDS).open("w", encoding="utf-8", newline="") as folds,
            zipfile.ZipFile(folder / PREDICTIONS, "w") as predictions,
        ):
            folds.write(csv_lines([COLUMNS]))
            for series, cells in results:
                _write_series(series, cells, folds, predictions, probabilities)
        probabilities.comment = _stamp(folder)  # only now is the file of predictions complete


def _stamp(folder: Path) -> bytes:
    """Ties the probabilities to their predictions, which git or an older c45ens may replace on their own."""
    return b"%08x" % zlib.crc32((folder / PREDICTIONS).read_bytes())


def _write_series(
    series: Series,
    cells: SeriesCells,
    folds: TextIO,
    predictions: zipfile.ZipFile,
    probabilities: zipfile.ZipFile,
) -> None:
    # Each list has an item for each cell, and each dict has a list for each pruning.
    tested: list[Ints] = []
    weights: list[Floats] = []
    units: list[Ints] = []
    lines: dict[str, list[list[object]]] = {}
    answers: dict[str, list[Ints]] = {}
    probas: dict[str, list[Floats]] = {}
    for cell_id, cell in cells:
        tested.append(cell.rows)
        if cell.weights is not None:
            weights.append(cell.weights)
        if cell.units is not None:
            units.append(cell.units)
        for pruning, outcome in cell.outcomes.items():
            lines.setdefault(pruning, []).append(_row(cell_id, cell, pruning))
            answers.setdefault(pruning, []).append(narrow(np.stack([cell.truth, outcome.prediction])))
            if outcome.proba is not None:
                probas.setdefault(pruning, []).append(outcome.proba)
    for pruning in sorted(lines):
        folds.write(csv_lines(lines[pruning]))
        _add_array(predictions, _array_name(series, pruning), np.hstack(answers[pruning]))
        if len(probas.get(pruning, ())) == len(tested):
            # Not rounded, which would make ties and zeros that move AUC and log loss.
            _add_bulky_array(probabilities, _array_name(series, pruning), np.vstack(probas[pruning]))
    if weights:
        _add_array(predictions, _array_name(series, WEIGHTS), np.concatenate(weights))
        _add_array(predictions, _array_name(series, SIZES), narrow(np.array(list(map(len, weights)))))
    if units:
        _add_array(predictions, _array_name(series, UNITS), narrow(np.concatenate(units)))
    if tested:
        _add_bulky_array(probabilities, _array_name(series, TESTED_ROWS), narrow(np.concatenate(tested)))


def _row(cell_id: CellId, cell: Cell, pruning: str) -> list[object]:
    """A line of folds.csv, in the order of `COLUMNS`."""
    outcome = cell.outcomes[pruning]
    return [
        _guarded(cell_id.domain),
        cell_id.noise,
        _guarded(cell_id.method),
        pruning,
        cell_id.repeat,
        cell_id.fold,
        _whole_if_so(cell.n_test),
        _whole_if_so(count_errors(outcome.prediction[None], cell.truth, cell.weights).item()),
        outcome.members,
        _whole_if_so(cell.n_train),
        int(cell.selected == pruning),
        outcome.converged_at,
        outcome.record.get("stop_reason"),
    ]


def _whole_if_so(total: float) -> float:
    return int(total) if total == int(total) else total


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, where np.savez would stamp the time
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = 3  # Unix, wherever it is written
    return entry


def _add_array(archive: zipfile.ZipFile, name: str, array: Ints | Floats) -> None:
    with archive.open(_entry(name), "w", force_zip64=True) as file:
        np.save(file, array)


def _add_bulky_array(archive: zipfile.ZipFile, name: str, array: Ints | Floats) -> None:
    """Like `_add_array`, but with the fastest compression."""
    content = BytesIO()
    np.save(content, array)
    archive.writestr(_entry(name), content.getbuffer(), compresslevel=1)


def read_folds(folder: Path) -> pd.DataFrame:
    path = folder / FOLDS
    try:
        folds = pd.read_csv(path, usecols=list(COLUMNS), dtype=COLUMNS, na_filter=False)
        folds["noise"] = np.array(list(map(float, folds["noise"])), dtype=np.float64)
    except ValueError as error:
        raise damaged(path) from error
    if not (folds[WEIGHED] % 1).any(axis=None):
        folds = folds.astype(dict.fromkeys(WEIGHED, "int64"))
    for column in ("domain", "method"):
        folds[column] = folds[column].str.removeprefix("'")
    return folds


class PredictionFile:
    """Per series and pruning, two rows: the truth and the prediction, fold after fold."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / PREDICTIONS
        self._archive: zipfile.ZipFile | None = None

    def load(self) -> zipfile.ZipFile:
        """Read the file into memory, unless that is done."""
        try:
            self._archive = self._archive or zipfile.ZipFile(BytesIO(self.path.read_bytes()))
        except _DAMAGE as error:
            raise damaged(self.path) from error
        return self._archive

    def read(self, series: Series, pruning: str) -> Ints:
        return self._read(series, pruning).astype(np.int32)

    def read_if_stored(self, series: Series, part: str) -> NDArray[Any] | None:
        """`part` is `WEIGHTS`, `SIZES` or `UNITS`."""
        return self._read(series, part) if _array_name(series, part) in self._names else None

    @cached_property
    def _names(self) -> set[str]:
        return set(self.load().namelist())

    def _read(self, series: Series, part: str) -> NDArray[Any]:
        archive = self.load()
        try:
            return _read_array(archive, series, part)
        except _DAMAGE as error:
            raise damaged(self.path) from error


class ProbabilityFile:
    """Per series, the rows tested, fold after fold; and per pruning, their probabilities."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / PROBABILITIES

    def load(self) -> None:
        """Read the file into memory. It may be large, so otherwise each array is read when it is wanted."""
        self._archive = self._open(in_memory=True)

    @cached_property
    def _archive(self) -> zipfile.ZipFile | None:
        return self._open(in_memory=False)

    def _open(self, *, in_memory: bool) -> zipfile.ZipFile | None:
        """None if the file is absent, or belongs to other predictions."""
        if not self.path.is_file():
            return None
        try:
            archive = zipfile.ZipFile(BytesIO(self.path.read_bytes()) if in_memory else self.path)
        except _DAMAGE as error:
            raise damaged(self.path) from error
        return archive if archive.comment == _stamp(self.path.parent) else None

    @cached_property
    def _names(self) -> set[str]:
        return set(self._archive.namelist() if self._archive else ())

    def has(self, series: Series, part: str) -> bool:
        return _array_name(series, part) in self._names

    def read(self, series: Series, part: str) -> NDArray[Any] | None:
        """`part` is `TESTED_ROWS` or a pruning. None if the folder has no such array."""
        if self._archive is None or not self.has(series, part):
            return None
        try:
            return _read_array(self._archive, series, part)
        except _DAMAGE as error:
            raise damaged(self.path) from error


def _read_array(archive: zipfile.ZipFile, series: Series, part: str) -> NDArray[Any]:
    with archive.open(_array_name(series, part)) as file:
        return np.lib.format.read_array(file)
