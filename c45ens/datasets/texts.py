"""A column of text as Arrow holds it, judged and converted in bulk."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets.raw import Coded


class Texts(Coded):
    """Python's strings are made only if something asks for them, which ids and timestamps never need."""

    def __init__(self, strings: pa.ChunkedArray) -> None:
        self.strings = strings  # null is blank

    @classmethod
    def blank(cls, n_rows: int) -> "Texts":
        return cls(pa.chunked_array([pa.nulls(n_rows, pa.string())]))

    @cached_property
    def coded(self) -> Coded:
        codes = self._dictionary.indices.fill_null(-1).to_numpy()
        return Coded(codes.astype(int), self._dictionary.dictionary.to_pylist())

    @property
    def codes(self) -> Ints:  # type: ignore[override]
        return self.coded.codes

    @property
    def values(self) -> list[Any]:  # type: ignore[override]
        return self.coded.values

    @cached_property
    def _dictionary(self) -> pa.DictionaryArray:
        return self.strings.dictionary_encode().combine_chunks()

    @cached_property
    def _stripped(self) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.strings)

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, rows: Ints) -> "Texts":
        return Texts(self.strings.take(rows))

    def probe(self, count: int) -> list[str]:
        """About `count` evenly spaced cells, without padding. Slicing all chunks at once would join them."""
        step = 1 + len(self) // count
        return [(cell or "").strip() for chunk in self.strings.chunks for cell in chunk[::step].to_pylist()]

    def count_filled(self) -> int:
        return len(self) - int(self.strings.null_count)

    def fewest_distinct(self) -> int:
        """A lower bound on the distinct values once padding is gone: those that have none."""
        values = self._dictionary.dictionary
        is_bare = pc.and_(pc.equal(values, pc.utf8_trim_whitespace(values)), pc.not_equal(values, ""))
        return int(is_bare.true_count)

    def holds(self, text: str) -> Bools:
        """The cells that are `text` but for padding."""
        found: Bools = pc.equal(self._stripped, text).fill_null(not text).to_numpy()
        return found

    def contains(self, pattern: str) -> bool:
        """Whether a regular expression matches within any cell."""
        return bool(pc.any(pc.match_substring_regex(self.strings, pattern)).as_py())

    def numbers(self, unknown: Collection[str], decimal: str = ".") -> Floats | None:
        """The nearest doubles, if every cell is a plain number or one of the marks for `unknown`."""
        if decimal == ".":
            with suppress(pa.ArrowInvalid):
                return _numbers(self.strings, unknown)
        is_unknown = pc.is_in(self._stripped, pa.array(list(unknown)))
        known = pc.if_else(is_unknown, None, self._stripped)
        if decimal != ".":
            # A point would group thousands, so it is made into something that is no number.
            known = pc.replace_substring(pc.replace_substring(known, ".", "_"), decimal, ".")
        with suppress(pa.ArrowInvalid):
            return _numbers(known, unknown)
        return None

    def iso_seconds(self) -> Floats | None:
        """The cells as seconds, if all that are not blank are ISO timestamps with no zone."""
        with suppress(pa.ArrowInvalid):
            return _floats(self.strings.cast(pa.timestamp("us")).cast(pa.int64())) / 1e6
        return None


def _numbers(cells: pa.ChunkedArray, unknown: Collection[str]) -> Floats | None:
    """Arrow also reads words such as "nan(1)", which are neither numbers nor marks for unknown."""
    floats = _floats(cells)
    if np.count_nonzero(gaps := np.isnan(floats)) == cells.null_count:
        return floats
    return floats if set(cells.filter(gaps).drop_null().unique().to_pylist()) <= set(unknown) else None


def _floats(cells: pa.ChunkedArray) -> Floats:
    floats: Floats = cells.cast(pa.float64(), safe=False).to_numpy()
    return floats
