"""The one call to pandas' C parser, which splits and converts the cells of CSV and ARFF files."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd

from c45ens.common.threads import thread_map
from c45ens.datasets.raw import Cells, Coded
from c45ens.datasets.texts import WORD, Texts

# "labels" are text with few distinct values, which the parser can code without making a string of each cell.
# A number stands for text that is packed into so many bytes a cell, which makes no strings either.
Storage = Literal["numbers", "labels", "text"] | int

WIDEST_PACKED = 64
BLOCK = 1 << 22  # characters that one thread parses at a time
MOST_THREADS = 8
# A first row of our own fixes the width, and keeps pandas from reading the labels 01 and TRUE as 1 and True.
_GUARD = "\x01"
# Before 3.1 the default converter could miss the nearest double, so a tree would depend on its file's format.
_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT: dict[str, Any] = {} if _VERSION >= (3, 1) else {"float_precision": "round_trip"}


def text_storage(sample: Iterable[str]) -> Storage:
    """For text that seldom repeats: packed, with room for cells somewhat longer than these."""
    width = (max((len(cell.encode()) for cell in sample), default=0) + 6) // WORD * WORD + WORD
    return width if width <= WIDEST_PACKED else "text"


def read_cells(text: str, storage: Sequence[Storage], unknown: set[str], **dialect: Any) -> list[Cells]:
    """The columns of headerless rows. "numbers" that hold more than `unknown` marks come back as text.

    Raises pandas' ParserError for a row that is longer than `storage`, or a quote that never closes.
    """
    blocks = _read_blocks(text, storage, unknown, dialect)
    checked: list[Storage] = [
        how if all(_fits(block[at], how) for block in blocks) else "text" for at, how in enumerate(storage)
    ]
    if checked != list(storage):
        blocks = _read_blocks(text, checked, unknown, dialect)
    return [_join([block[at] for block in blocks], how) for at, how in enumerate(checked)]


def _fits(cells: Any, how: Storage) -> bool:
    if isinstance(how, int):  # pandas cuts a long cell short and says nothing
        return cells.dtype.kind == "S" and not cells.view(np.uint8)[how - 1 :: how].any()
    return how != "numbers" or cells.dtype.kind in "fi"


def _read_blocks(
    text: str, storage: Sequence[Storage], unknown: set[str], dialect: dict[str, Any]
) -> list[list[Any]]:
    guard = dialect["sep"].join("0" if how == "numbers" else _GUARD for how in storage) + "\n"
    named: dict[Storage, str] = {"labels": "category", "text": "object"}
    dtypes = {at: named.get(how, f"S{how}") for at, how in enumerate(storage) if how != "numbers"}
    marks = {at: unknown for at, how in enumerate(storage) if how == "numbers"}
    settings = {"dtype": dtypes, "na_values": marks, "keep_default_na": False, **_EXACT, **dialect}

    settings["skipinitialspace"] = " " in text  # it slows the parser down

    def read(block: slice) -> list[Any]:
        data = (guard + text[block]).encode()
        # In pandas' own pieces, each column's levels would be sorted and merged once more.
        frame = pd.read_csv(io.BytesIO(data), header=None, low_memory=len(data) > 4 * BLOCK, **settings)
        return [column.values[1:] for _, column in frame.items()]

    blocks = list(_blocks(text, max(BLOCK, 1000 * len(guard))))
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):  # the caller sees to it
        if len(blocks) > 1:
            with suppress(pd.errors.ParserError):  # a block may have ended at a line break within quotes
                return list(thread_map(read, blocks, min(MOST_THREADS, os.cpu_count() or 1)))
        return [read(slice(None))]


def _blocks(text: str, size: int) -> Iterator[slice]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield slice(start, end)
        start = end


def _join(parts: list[Any], how: Storage) -> Cells:
    if isinstance(how, int):
        return Texts(np.concatenate(parts))
    if how != "labels":
        cells = np.concatenate(parts)
        return cells if how == "numbers" else Coded.of(cells)
    codes: dict[str, int] = {_GUARD: -1}
    joined = []
    for part in parts:
        own = [codes.setdefault(value, len(codes) - 1) for value in part.categories.tolist()]
        joined.append(np.array([*own, -1]).take(part.codes))
    return Coded(np.concatenate(joined), list(codes)[1:])
