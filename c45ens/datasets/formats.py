"""Picks the parser for a file."""

from pathlib import Path

from c45ens.common.errors import InputError
from c45ens.datasets import c45_files
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.table import Table, Verbatim
from c45ens.datasets.text import read_text


def read_table(path: Path, options: ReadOptions, verbatim: Verbatim, names_file: Path | None = None) -> Table:
    """`names_file` declares the columns of a C4.5 file that has no .names file of its own."""
    if suffix(path) == ".names":
        if (data := c45_files.companion(path, ".data")) is None:
            raise InputError(f"{path}: its rows belong in a .data file beside it, and there is none.")
        names_file, path = path, data
    elif suffix(path) in (".data", ".test"):
        names_file = c45_files.companion(path, ".names") or names_file
    else:
        names_file = None
    text = read_text(path, options.encoding)
    if names_file:
        names = c45_files.parse_names(read_text(names_file, options.encoding), str(names_file))
        return c45_files.parse_cases(text, str(path), names)
    raise NotImplementedError


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
