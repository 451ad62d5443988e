"""Picks the reader for a file, by its suffix and its first bytes. A new format gets a branch here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from c45ens.common.errors import InputError, Option
from c45ens.datasets.formats import c45
from c45ens.datasets.formats.arff import parse_arff
from c45ens.datasets.formats.charsets import read_utf8
from c45ens.datasets.formats.delimited import parse_delimited
from c45ens.datasets.formats.excel import read_excel
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Hints, RawTable

_ARFF_START = re.compile(rb"(?:\s|%.*+)*+@relation\s", re.IGNORECASE)
_LIBSVM_START = re.compile(rb"[-+]?[0-9.]+(?: qid:[0-9]+)?(?: [1-9]?[0-9]+:[-+0-9.eE]+){3,} *\n")
# These are refused by name, which helps more than an error about their bytes would.
_OTHER_FORMATS = {
    ".xls": "Excel 97",
    ".xlsb": "binary Excel",
    ".ods": "OpenDocument",
    ".numbers": "Numbers",
    ".json": "JSON",
    ".jsonl": "JSON",
    ".zip": "ZIP",
    ".xrff": "XRFF",
    ".feather": "Feather",
    ".sav": "SPSS",
    ".dta": "Stata",
    ".sas7bdat": "SAS",
    ".rds": "R",
    ".rdata": "R",
    ".rda": "R",
}


def read_table(path: Path, options: ReadOptions, hints: Hints, names_file: Path | None = None) -> RawTable:
    """The table in a file. `names_file` declares the columns of a C4.5 file that has no .names file."""
    if suffix(path) in (".xlsx", ".xlsm"):
        with _opening(path, "an Excel workbook"):
            return read_excel(path, options, hints)
    if suffix(path) in (".parquet", ".pq"):
        from c45ens.datasets.formats.parquet import read_parquet  # its library is slow to load

        with _opening(path, "a Parquet file"):
            return read_parquet(path)
    if suffix(path) in _OTHER_FORMATS:
        raise _other_format(_OTHER_FORMATS[suffix(path)], path)
    if suffix(path) == ".names":
        if (rows := c45.companion(path, ".data")) is None:
            raise InputError("its rows belong in a .data file beside it, and there is none.", place=path)
        names_file, path = path, rows
    elif suffix(path) in (".data", ".test"):
        names_file = c45.companion(path, ".names") or names_file
    else:
        names_file = None
    data, notices = read_utf8(path, options.encoding)
    table = _parse_text(data, path, options, hints, names_file)
    return replace(table, notices=(*notices, *table.notices))


def _parse_text(
    data: bytes, path: Path, options: ReadOptions, hints: Hints, names_file: Path | None
) -> RawTable:
    if names_file and options.header is None:
        try:
            declarations, notices = read_utf8(names_file, options.encoding)
            names = c45.parse_names(declarations.decode(), str(names_file))
        except InputError as error:  # UCI's .names files are often just prose
            [found] = error.messages
            as_csv = f"To read {path.name} as plain CSV instead, give ", Option("header", 0), "."
            fix = (*found.fix, " ", *as_csv) if found.fix else as_csv
            raise InputError(found.problem, *fix, place=found.place) from error
        table = c45.parse_cases(data.decode(), str(path), names, to_classify=hints.every_row)
        return replace(table, notices=notices)
    if suffix(path) == ".arff" or _ARFF_START.match(data):
        return parse_arff(data, str(path), options)
    if not options.delimiter and _LIBSVM_START.match(data):
        raise _other_format("LIBSVM", path)
    return parse_delimited(data, str(path), options, hints)


def _other_format(name: str, path: Path) -> InputError:
    problem = f"this is in the {name} format, and c45ens reads CSV, TSV, ARFF, C4.5, .xlsx and Parquet."
    return InputError(problem, "Save it as one of them.", place=path)


@contextmanager
def _opening(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise anything in these libraries
        raise InputError(f"this cannot be read as {what} ({error}).", "Save it again.", place=path) from error


def suffix(path: Path) -> str:
    """The suffix that tells the format: ".csv" for DATA.CSV.GZ."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
