"""A column of text as Arrow holds it, judged and converted in bulk."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.datasets._hashes import mark_hashes
from c45ens.datasets.raw import Factorized


class ArrowText(Factorized):
    """A column that is factorized only if something asks for its `codes` or `uniques`.

    That makes a Python string of each distinct value, which ids, timestamps and plain numbers never need.
    """

    def __init__(self, strings: pa.ChunkedArray) -> None:
        self.strings = strings  # null is blank

    @classmethod
    def blank(cls, n_rows: int) -> "ArrowText":
        return cls(pa.chunked_array([pa.nulls(n_rows, pa.string())]))

    @cached_property
    def factorized(self) -> Factorized:
        chunks = self.strings.dictionary_encode().chunks  # which share one dictionary
        codes = _gather((chunk.indices for chunk in chunks), len(self), np.intp, -1)
        return Factorized(codes, chunks[-1].dictionary.to_pylist() if chunks else [])

    @property
    def codes(self) -> Ints:  # type: ignore[override]
        return self.factorized.codes

    @property
    def uniques(self) -> list[Any]:  # type: ignore[override]
        return self.factorized.uniques

    @cached_property
    def _stripped(self) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.strings)

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, rows: Ints) -> "ArrowText":
        return ArrowText(self.strings.take(rows))

    def sample(self, count: int) -> list[str]:
        """About `count` evenly spaced values, without padding, and with "" for a blank."""
        step = 1 + len(self) // count
        # A chunk at a time, since slicing all chunks at once would join them.
        values = (chunk[row] for chunk in self.strings.chunks for row in range(0, len(chunk), step))
        return [(value.as_py() or "").strip() for value in values]

    def count_filled(self) -> int:
        return len(self) - int(self.strings.null_count)

    def fewest_distinct(self) -> int:
        """A lower bound on the number of distinct values, once padding is gone.

        It is the number of distinct hashes. The table has at least 32 bits for each row, so few collide.
        """
        bits = np.zeros(4 << max(len(self).bit_length(), 16), np.uint8)
        count = 0
        for chunk in filter(len, self.strings.chunks):
            stripped = pc.utf8_trim_whitespace(chunk).fill_null("")
            _validity, offsets, text = stripped.buffers()
            offsets = np.frombuffer(offsets, np.int32, count=len(stripped) + 1, offset=4 * stripped.offset)
            count += mark_hashes(np.frombuffer(text, np.uint8), offsets, bits)
        return count

    def holds(self, text: str) -> Bools:
        found: Bools = pc.equal(self._stripped, text).fill_null(text == "").to_numpy()
        return found

    def contains(self, pattern: str) -> bool:
        """Whether a regular expression, in the syntax of Arrow's RE2, matches within any value."""
        return bool(pc.any(pc.match_substring_regex(self.strings, pattern)).as_py())

    def numbers(self, unknown: Collection[str], decimal: str = ".") -> Floats | None:
        """The nearest doubles if every value is a plain number or a mark for `unknown`; or else None."""
        if decimal == ".":  # most columns have neither padding nor marks, and can be cast as they are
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
        """Seconds since 1970 if all that are not blank are ISO timestamps with no zone; or else None."""
        with suppress(pa.ArrowInvalid):
            times = (chunk.cast(pa.timestamp("us")).view(pa.int64()) for chunk in self.strings.chunks)
            seconds = _floats(times, len(self))
            seconds /= 1e6
            return seconds
        return None


def _numbers(values: pa.ChunkedArray, unknown: Collection[str]) -> Floats | None:
    """Arrow also reads words such as "nan(1)", which are neither numbers nor marks for unknown."""
    floats = _floats(values.chunks, len(values))
    if np.count_nonzero(gaps := np.isnan(floats)) == values.null_count:
        return floats
    return floats if set(values.filter(gaps).drop_null().unique().to_pylist()) <= set(unknown) else None


def _floats(chunks: Iterable[pa.Array], n_rows: int) -> Floats:
    return _gather((chunk.cast(pa.float64(), safe=False) for chunk in chunks), n_rows, np.float64, np.nan)


def _gather(chunks: Iterable[pa.Array], n_rows: int, dtype: type, blank: float) -> NDArray[Any]:
    """The chunks as one NumPy array, with `blank` for null.

    It is filled a chunk at a time: fresh memory for a whole column at each step costs more than the work.
    """
    whole: NDArray[Any] = np.empty(n_rows, dtype)
    end = 0
    for chunk in chunks:
        start, end = end, end + len(chunk)
        whole[start:end] = (chunk.fill_null(blank) if chunk.null_count else chunk).to_numpy()
    return whole
