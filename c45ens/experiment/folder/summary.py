"""`folds.csv` and `predictions.npz`: the small, byte-reproducible files that tables are computed from."""

import zipfile
import zlib
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd

from c45ens.common.arrays import Ints
from c45ens.common.spreadsheet import csv_lines
from c45ens.experiment.cell import Cell, narrow
from c45ens.experiment.design import CellId, Series
from c45ens.experiment.folder.layout import damaged

FOLDS = "folds.csv"
PREDICTIONS = "predictions.npz"
COLUMNS = {
    "domain": "str",
    "noise": "str",  # for Python to convert: rates are compared exactly, and pandas may be a bit off
    "method": "str",
    "pruning": "str",
    "repeat": "int64",
    "fold": "int64",
    "n_test": "int64",
    "errors": "int64",
    "members": "int64",
    "n_train": "int64",
    "selected": "int64",
    "converged_at": "int64",
    "stop_reason": "str",
}


def _guarded(label: str) -> str:
    """`read_folds` drops the apostrophe that guards a formula, so a label's own is doubled."""
    return f"'{label}" if label.startswith("'") else label


def _array_name(series: Series, pruning: str) -> str:
    return "/".join(quote(str(part), safe="") for part in (*series, pruning))


def write_summary(folder: Path, results: Iterable[tuple[Series, Iterable[tuple[CellId, Cell]]]]) -> None:
    """Write both files, holding one series of final predictions at a time."""
    with (
        (folder / FOLDS).open("w", encoding="utf-8", newline="") as text,
        zipfile.ZipFile(folder / PREDICTIONS, "w") as archive,
    ):
        text.write(csv_lines([COLUMNS]))
        for series, cells in results:
            rows: dict[str, list[list[object]]] = {}
            answers: dict[str, list[Ints]] = {}
            for cell_id, cell in cells:
                for pruning in cell.outcomes:
                    pair = np.stack([cell.truth, cell.outcomes[pruning].prediction])
                    rows.setdefault(pruning, []).append(_row(cell_id, cell, pruning))
                    answers.setdefault(pruning, []).append(narrow(pair))
            for pruning in sorted(rows):
                text.write(csv_lines(rows[pruning]))
                _add_array(archive, _array_name(series, pruning), np.hstack(answers[pruning]))


def _row(cell_id: CellId, cell: Cell, pruning: str) -> list[object]:
    outcome = cell.outcomes[pruning]
    return [
        _guarded(cell_id.domain),
        cell_id.noise,
        _guarded(cell_id.method),
        pruning,
        cell_id.repeat,
        cell_id.fold,
        len(cell.truth),
        np.count_nonzero(outcome.prediction != cell.truth),
        outcome.members,
        cell.n_train,
        int(cell.selected == pruning),
        outcome.converged_at,
        outcome.record.get("stop_reason"),
    ]


def _add_array(archive: zipfile.ZipFile, name: str, array: Ints) -> None:
    entry = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, where np.savez would stamp the time
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.create_system = 3  # Unix, wherever it is written
    with archive.open(entry, "w", force_zip64=True) as file:
        np.save(file, array)


def read_folds(folder: Path) -> pd.DataFrame:
    path = folder / FOLDS
    try:
        folds = pd.read_csv(path, usecols=list(COLUMNS), dtype=COLUMNS, na_filter=False)
        folds["noise"] = np.array(list(map(float, folds["noise"])), dtype=np.float64)
    except ValueError as error:
        raise damaged(path) from error
    for column in ("domain", "method"):
        folds[column] = folds[column].str.removeprefix("'")
    return folds


class PredictionFile:
    """Per series and pruning, two rows: the truth and the prediction, fold after fold."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / PREDICTIONS
        self._archive: zipfile.ZipFile | None = None

    def read(self, series: Series, pruning: str) -> Ints:
        try:
            self._archive = self._archive or zipfile.ZipFile(BytesIO(self.path.read_bytes()))
            with self._archive.open(f"{_array_name(series, pruning)}.npy") as file:
                return np.lib.format.read_array(file).astype(np.int32)
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise damaged(self.path) from error
