"""Text with many different values, such as ids and dates, kept as bytes and judged in bulk."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.datasets.raw import Coded

WORD = 8  # cells are padded with zeros to a multiple of this many bytes
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses no bits
_ISO = re.compile(rb"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?)?")


class Texts(Coded):
    """UTF-8 cells of one width. Strings and codes are made only if something asks for them."""

    def __init__(self, raw: NDArray[np.bytes_]) -> None:
        self.raw = raw

    @cached_property
    def _coded(self) -> Coded:
        first, *rest = self._grid.view(np.uint64).T
        codes, distinct = pd.factorize(first)
        for word in filter(np.any, rest):
            own, words = pd.factorize(word)
            codes, distinct = pd.factorize(codes * len(words) + own)
        rows = np.empty(len(distinct), dtype=np.intp)
        rows[codes] = np.arange(len(self))
        return Coded(codes, list(map(bytes.decode, self.raw[rows].tolist())))

    @property
    def codes(self) -> Ints:
        return self._coded.codes

    @property
    def values(self) -> list[Any]:
        return self._coded.values

    @property
    def _grid(self) -> NDArray[np.uint8]:
        return self.raw.view(np.uint8).reshape(len(self), self.raw.itemsize)

    @cached_property
    def _is_bare(self) -> NDArray[np.bool_]:
        """Cells that start and end with visible ASCII, which no stripping can change."""
        last = self._grid[np.arange(len(self)), np.strings.str_len(self.raw) - 1]
        first = self._grid[:, 0]
        bare: NDArray[np.bool_] = (first > 32) & (first < 127) & (last > 32) & (last < 127)
        return bare

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, rows: Ints) -> "Texts":
        return Texts(self.raw[rows])

    def probe(self, count: int) -> list[str]:
        """At most `count` evenly spaced cells, without padding."""
        return [cell.decode().strip() for cell in self.raw[:: 1 + len(self) // count].tolist()]

    def count_filled(self) -> int:
        return int(np.count_nonzero(self._grid[:, 0]))

    def fewest_distinct(self) -> int:
        """A lower bound on the distinct values once padding is gone: equal cells have equal hashes."""
        hashes = np.zeros(len(self), dtype=np.uint64)
        for word in self._grid.view(np.uint64).T:
            hashes ^= word
            hashes *= _MIXER
            hashes ^= hashes >> np.uint64(32)
        hashes = hashes[self._is_bare]
        hashes.sort()
        return int(np.count_nonzero(hashes[1:] != hashes[:-1])) + bool(len(hashes))

    def is_plain(self, without: bytes) -> bool:
        """Whether no cell is empty, is padded, or holds one of these characters."""
        joined = self.raw.tobytes()
        return bool(self._is_bare.all()) and not any(odd in joined for odd in without)

    def iso_seconds(self) -> Floats | None:
        """The cells as seconds, if all that are not empty are ISO timestamps in one layout, with no zone."""
        filled = self._grid[:, 0] > 0
        if not filled.any() or not _ISO.fullmatch(self.raw[filled.argmax()]):
            return None
        first = self._grid[filled.argmax()]
        is_digit = (first >= ord("0")) & (first <= ord("9"))
        low, span = np.where(is_digit, ord("0"), first), np.where(is_digit, 9, 0).astype(np.uint8)
        if ((self._grid - low > span).any(axis=1) & filled).any():  # a byte below `low` wraps round
            return None
        seconds = np.full(len(self), np.nan)
        seconds[filled] = _seconds(self._grid[filled], int(np.count_nonzero(first)))
        return None if np.isnan(seconds[filled]).any() else seconds


def _seconds(grid: NDArray[np.uint8], length: int) -> Floats:
    """NaN stands for a moment such as 30 February. NumPy's own cast from bytes can crash on one."""

    def number(start: int, digits: int) -> NDArray[np.int32]:
        total = np.zeros(len(grid), dtype=np.int32)
        for at in range(start, start + digits):
            total *= 10
            if at < length:
                total += grid[:, at] - ord("0")
        return total

    month, day, hour, minute, second = (number(start, 2) for start in range(5, 18, 3))
    months = number(0, 4) * 12 + month
    calendar = np.arange(months.min(), months.max() + 2) - (1970 * 12 + 1)
    starts = calendar.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    months -= months.min()
    days = starts[months] + day - 1
    is_real = (month >= 1) & (month <= 12) & (day >= 1) & (days < starts[months + 1])
    is_real &= (hour < 24) & (minute < 60) & (second < 60)
    whole = days * 86400 + (hour * 3600 + minute * 60 + second)
    return np.where(is_real, (whole * 10**6 + number(20, 6)) / 1e6, np.nan)
