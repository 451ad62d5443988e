"""Picks the parser for a file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c45ens.common.errors import InputError, Option
from c45ens.datasets.formats import c45
from c45ens.datasets.formats.arff import parse_arff
from c45ens.datasets.formats.delimited import parse_delimited
from c45ens.datasets.formats.excel import read_excel
from c45ens.datasets.formats.text import read_text, read_utf8
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Hints, RawTable

_ARFF_START = re.compile(rb"(?:\s|%.*+)*+@relation\s", re.IGNORECASE)


def read_table(path: Path, options: ReadOptions, hints: Hints, names_file: Path | None = None) -> RawTable:
    """`names_file` declares the columns of a C4.5 file that has no .names file of its own."""
    if suffix(path) in (".xlsx", ".xlsm"):
        with _opening(path, "an Excel workbook"):
            return read_excel(path, options, hints)
    if suffix(path) in (".parquet", ".pq"):
        from c45ens.datasets.formats.parquet import read_parquet  # its library is slow to load

        with _opening(path, "a Parquet file"):
            return read_parquet(path)
    if suffix(path) in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".jsonl", ".zip"):
        problem = "c45ens reads CSV, TSV, ARFF, C4.5, .xlsx and Parquet."
        raise InputError(problem, "Save it as one of them.", place=path)
    if suffix(path) == ".names":
        if (rows := c45.companion(path, ".data")) is None:
            raise InputError("its rows belong in a .data file beside it, and there is none.", place=path)
        names_file, path = path, rows
    elif suffix(path) in (".data", ".test"):
        names_file = c45.companion(path, ".names") or names_file
    else:
        names_file = None
    data = read_utf8(path, options.encoding)
    if names_file and options.header is None:
        try:
            names = c45.parse_names(read_text(names_file, options.encoding), str(names_file))
        except InputError as error:  # UCI's .names files are often just prose
            [found] = error.messages
            as_csv = f"To read {path.name} as plain CSV instead, give ", Option("header", 0), "."
            fix = (*found.fix, " ", *as_csv) if found.fix else as_csv
            raise InputError(found.problem, *fix, place=found.place) from error
        return c45.parse_cases(data.decode(), str(path), names)
    if suffix(path) == ".arff" or _ARFF_START.match(data):
        return parse_arff(data, str(path))
    return parse_delimited(data, str(path), options, hints)


@contextmanager
def _opening(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise anything in these libraries
        raise InputError(f"this cannot be read as {what} ({error}).", "Save it again.", place=path) from error


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
