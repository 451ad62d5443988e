"""Picks the parser for a file."""

import re
from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.datasets.formats import c45 as c45_files
from c45ens.datasets.formats.arff import parse_arff
from c45ens.datasets.formats.containers import read_excel, read_parquet
from c45ens.datasets.formats.delimited import parse_delimited
from c45ens.datasets.formats.text import read_text
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.raw import Hints, RawTable

_ARFF_START = re.compile(r"(?:\s|%.*+)*+@relation\s", re.IGNORECASE)


def read_table(path: Path, options: ReadOptions, hints: Hints, names_file: Path | None = None) -> RawTable:
    """`names_file` declares the columns of a C4.5 file that has no .names file of its own."""
    if suffix(path) in (".xlsx", ".xlsm"):
        return read_excel(path, options, hints)
    if suffix(path) in (".parquet", ".pq"):
        return read_parquet(path)
    if suffix(path) in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".jsonl", ".zip"):
        raise InputError(
            f"{path}: c45ens reads CSV, TSV, ARFF, C4.5, .xlsx and Parquet. Save it as one of them."
        )
    if suffix(path) == ".names":
        if (data := c45_files.companion(path, ".data")) is None:
            raise InputError(f"{path}: its rows belong in a .data file beside it, and there is none.")
        names_file, path = path, data
    elif suffix(path) in (".data", ".test"):
        names_file = c45_files.companion(path, ".names") or names_file
    else:
        names_file = None
    text = read_text(path, options.encoding)
    if names_file and options.header is None:  # UCI's .names files are often just prose
        try:
            names = c45_files.parse_names(read_text(names_file, options.encoding), str(names_file))
        except InputError as error:
            raise InputError(f"{error} To read {path.name} as plain CSV instead, give --header 0.") from error
        return c45_files.parse_cases(text, str(path), names)
    if suffix(path) == ".arff" or _ARFF_START.match(text):
        return parse_arff(text, str(path))
    return parse_delimited(text, str(path), options, hints)


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
