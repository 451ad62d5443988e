"""The packages' file formats, each read into columns of text, and the steps that recipes share."""

import csv
import io
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import rdata  # type: ignore[import-not-found, unused-ignore]

from c45ens.datasets.domains.text_table import UNKNOWN, DomainTable, by_column

from .packages import COMMON, MLBENCH, ORANGE, WEKA, Package, Packages

Sheet = dict[str, Sequence[str]]


def tidy_rows(rows: Iterable[Iterable[str]]) -> list[list[str]]:
    """The rows without padding, and with the mark for unknown in place of a blank."""
    return [[value.strip() or UNKNOWN for value in row] for row in rows]


def orange(packages: Packages, *files: str) -> tuple[Sheet, list[str]]:
    """The files' rows one after another, and the names of the continuous columns."""
    rows = []
    for file in files:
        lines = packages.read(ORANGE, file).decode().splitlines()
        names, kinds, _flags, *body = tidy_rows(line.split("\t") for line in lines)
        rows += [row for row in body if len(row) > 1]
    numeric = [name for name, kind in zip(names, kinds, strict=True) if kind in ("c", "continuous")]
    return by_column(names, rows), numeric


def mlbench(packages: Packages, name: str) -> Sheet:
    with warnings.catch_warnings(action="ignore"):  # the files declare no encoding; they are ASCII
        frame = rdata.read_rda(io.BytesIO(packages.read(MLBENCH, f"{name}.rda")))[name]
    return {
        str(column).replace(".", "-"): [UNKNOWN if pd.isna(value) else str(value) for value in values]
        for column, values in frame.items()
    }


def _arff(lines: list[str]) -> tuple[Sheet, list[str]]:
    declared = [line.split() for line in lines if line.lower().startswith("@attribute")]
    kinds = {words[1].strip("'"): words[2] for words in declared}
    body = (line for line in lines if not line.startswith(("@", "%")))
    numeric = [name for name, kind in kinds.items() if kind in ("numeric", "real")]
    return by_column(kinds, tidy_rows(csv.reader(body, quotechar="'"))), numeric


def weka(packages: Packages, file: str) -> tuple[Sheet, list[str]]:
    return _arff(packages.lines(WEKA, file))


def keel(packages: Packages, file: str) -> Sheet:
    sheet, _ = _arff(packages.lines(COMMON, file))
    return {name.lower().replace("_", "-"): values for name, values in sheet.items()}


def with_header(packages: Packages, package: Package, file: str) -> list[dict[str, str]]:
    names, *rows = tidy_rows(csv.reader(packages.lines(package, file)))
    return [dict(zip(names, row, strict=True)) for row in rows]


def headless(packages: Packages, package: Package, files: Iterable[str], names: Iterable[str]) -> Sheet:
    """Fields parted by commas or spaces."""
    lines = (line for file in files for line in packages.lines(package, file))
    return by_column(names, (line.replace(",", " ").split() for line in lines))


def recode(sheet: Sheet, name: str, new_value: Callable[[str], object]) -> None:
    """Change a column's known values."""
    new = {value: str(new_value(value)) for value in set(sheet[name]) - {UNKNOWN}}
    sheet[name] = [new.get(value, UNKNOWN) for value in sheet[name]]


def name_codes(sheet: Sheet, name: str, words: str) -> None:
    """Replace the codes 1, 2, ... with words."""
    recode(sheet, name, lambda code: words.split()[int(code) - 1])


def table(
    sheet: Mapping[str, Sequence[str]],
    target: str,
    *,
    numeric: Collection[str] | None = None,
    drop: Collection[str] = (),
    n_test: int = 0,
) -> DomainTable:
    """The class last and named so, and each number in its shortest spelling. By default all are numbers."""
    columns = {name: values for name, values in sheet.items() if name != target and name not in drop}
    numbers = [name for name in columns if numeric is None or name in numeric]
    for name in numbers:
        # Adding zero turns -0.0 into 0.0.
        recode(columns, name, lambda value: np.format_float_positional(float(value) + 0.0, trim="-"))
    return DomainTable({**columns, "class": sheet[target]}, numbers, n_test)
