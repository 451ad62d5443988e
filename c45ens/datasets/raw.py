"""What every reader yields: named columns whose meaning is not settled yet.

A column holds either an array of numbers, or `Factorized` values of any other type.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from c45ens.common.arrays import Bools, Floats, Ints
from c45ens.common.errors import InputError, Message, Option
from c45ens.common.limits import check_limit
from c45ens.common.names import NameIndex
from c45ens.common.wording import suggestion
from c45ens.datasets.schema import Attribute

_NO_ROWS = np.empty(0, dtype=np.intp)


@dataclass(frozen=True)
class Hints:
    """What the caller knows before a file is read."""

    # Given the file's column names, returns those whose values must stay as they were spelt: "01" is not 1.
    # By default that is all of them.
    verbatim: Callable[[list[str]], Collection[str]] = list
    names: Collection[str] = ()  # a row that holds these is the header
    every_row: bool = False  # each row is owed an answer, so none may be left out on a guess


@dataclass  # not frozen, which would triple the cost of making one
class Factorized:
    """A column as `pandas.factorize` gives it, so that Python looks only once at each distinct value."""

    codes: Ints  # per row, an index into `uniques`, or -1 for a blank
    uniques: list[Any]  # text, or typed values: numbers, truth values, dates and times

    @classmethod
    def of(cls, values: Any) -> "Factorized":
        """From a 1-D array of NumPy's or pandas'. None and NaN are blank."""
        codes, uniques = pd.factorize(values)
        return cls(codes, uniques.tolist())

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints) -> "Factorized":
        """These rows, without the values that only other rows have."""
        codes = self.codes[rows]
        kept = np.flatnonzero(np.bincount(codes + 1, minlength=1)[1:])
        renumbered = np.full(len(self.uniques) + 1, -1)  # a blank's code takes the last entry
        renumbered[kept] = np.arange(len(kept))
        return Factorized(renumbered[codes], [self.uniques[code] for code in kept.tolist()])

    def counts(self) -> Ints:
        """How many rows have each distinct value."""
        return np.bincount(self.codes + 1, minlength=len(self.uniques) + 1)[1:]

    def expand(self, per_unique: Any, blank: Any = np.nan) -> NDArray[Any]:
        """One result per row, from one per distinct value. A blank row gets `blank`."""
        return np.append(per_unique, blank)[self.codes]

    def map_values(self, replacements: list[Any]) -> "Factorized":
        """With one replacement for each distinct value. Equal ones are merged, and None is blank."""
        if replacements == self.uniques:
            return self
        merged = Factorized.of(np.fromiter(replacements, dtype=object, count=len(replacements)))
        return Factorized(self.expand(merged.codes, -1), merged.uniques)

    def holds(self, text: str) -> Bools:
        """Per row, whether its value is `text` but for padding. A blank is ""."""
        return self.expand([str(value).strip() == text for value in self.uniques], text == "").astype(bool)

    def first_row(self, wanted: Any) -> int:
        """The first row whose value is wanted, given a truth value for each distinct value."""
        return int(self.expand(wanted, False).argmax())


Values = Factorized | NDArray[Any]  # an array holds numbers, with NaN for a blank


class ShortDates(NamedTuple):
    """ARFF dates with two-digit years, kept as text so that the encoder can settle their century."""

    texts: Factorized
    pattern: str  # in Java's notation


@dataclass(slots=True)
class RawColumn:
    """One column as a reader found it."""

    name: str
    values: Values
    # What its file or dtype says that it is. A nominal one with no levels takes them from the values.
    declared: Attribute | None = None
    tidy: bool = False  # padding and marks for "unknown" are dealt with: what is left is meant
    short_dates: ShortDates | None = None  # if given, `values` may have the wrong century

    def take(self, rows: Ints) -> "RawColumn":
        short_dates = self.short_dates
        if short_dates:
            short_dates = ShortDates(short_dates.texts[rows], short_dates.pattern)
        return replace(self, values=self.values[rows], short_dates=short_dates)


@dataclass(slots=True)
class NumericBlock(Sequence[RawColumn]):
    """Columns that all hold numbers, in one array that an encoder may take whole, with no copy."""

    names: list[str]
    values: Floats  # rows x columns
    source: Any  # the frame or array. Single columns come from it, so that integers stay integers.

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(self.source, pd.DataFrame):
            return RawColumn(self.names[at], self.source.iloc[:, at].to_numpy())
        return RawColumn(self.names[at], self.source[:, at])


@dataclass(frozen=True, slots=True)
class Origin:
    """What the source of a table says about how to read its values. Each kind of source has a constant."""

    # The source says what its columns are, and is believed. No column is taken for a tick box, and only text
    # whose levels are not listed, such as an ARFF string, can be taken for an id.
    declared: bool = False
    # Values have types, so digits that are text were made so on purpose.
    typed: bool = False
    # A program wrote the text, so no padding or letter case in it is a typo.
    as_spelt: bool = False
    # The decimal mark that the file as a whole uses; None if nothing shows it.
    decimal: str | None = None
    # Semicolons separate the fields, as where the comma is the decimal mark: 1.234 may well be 1234.
    semicolons: bool = False


CSV = Origin()  # its reader adds what each file shows of `decimal` and `semicolons`
EXCEL = Origin(typed=True, decimal=".")
ARFF = Origin(declared=True, as_spelt=True)
C45 = Origin(declared=True)
DOMAIN = Origin(declared=True, as_spelt=True)
FRAME = Origin(typed=True, as_spelt=True)  # also an array, or a Parquet file
DECLARED_FRAME = Origin(declared=True, typed=True, as_spelt=True)  # decoded from a `Dataset`


@dataclass(slots=True)
class RawTable:
    """The columns of a file, frame or array, on their way from a reader to the encoder."""

    source: str  # what messages call the table, such as its path
    columns: Sequence[RawColumn]
    origin: Origin
    # Words for where a row is, such as "line 7". Only messages ask, so it may be slow.
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    weights: Floats | None = None
    notices: tuple[Message, ...] = ()
    named: bool = True  # False if the names are ours, for want of a header
    float32: tuple[str, ...] = ()  # the columns that had that type
    short_rows: Ints = field(default_factory=lambda: _NO_ROWS)  # the rows that had too few fields
    file_rows: Ints | None = None  # each row's position among the data rows, if unlabelled ones were left out

    def __len__(self) -> int:
        return len(self.columns.values if isinstance(self.columns, NumericBlock) else self.columns[0].values)

    @property
    def names(self) -> list[str]:
        if isinstance(self.columns, NumericBlock):
            return self.columns.names
        return [column.name for column in self.columns]

    def take(self, rows: Ints) -> "RawTable":
        """These rows. Messages still give each its place in the source. `file_rows` is left to the caller."""
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            place=lambda row: self.place(int(rows[row])),
            weights=None if self.weights is None else self.weights[rows],
            short_rows=np.flatnonzero(np.isin(rows, self.short_rows)),
        )

    def mistake(self, row: int, problem: str, *fix: str | Option) -> InputError:
        """An error that names the place of a row."""
        return InputError(problem, *fix, place=f"{self.source}, {self.place(row)}")

    def check_complete(self) -> None:
        """Refuse a row with too few fields: there is no telling which ones it lacks."""
        if len(self.short_rows):
            problem = f"this row has fewer than {len(self.columns)} cells."
            raise self.mistake(int(self.short_rows[0]), problem, "Write ? for each unknown value.")

    def position(self, name: str) -> int:
        """Where the column is that a user named."""
        return self.positions([name])[0]

    def positions(self, names: Collection[str]) -> list[int]:
        """Where the columns are that a user named, in any letter case. One that is not there is refused."""
        if not names:
            return []
        index, found = NameIndex(self.names), []
        for name in names:
            if (position := index.find(name)) is None:
                problem = f"there is no column {name!r}."
                raise InputError(problem, suggestion(name, index.names), place=self.source)
            found.append(position)
        return found


def blanks(values: Values) -> Bools:
    """Per row, whether it has no value, or only white space."""
    return values.holds("") if isinstance(values, Factorized) else np.isnan(values)


@lru_cache(maxsize=8)
def default_names(count: int) -> list[str]:
    """The names x0, x1 and so on. The list is shared: do not change it."""
    return [f"x{position}" for position in range(count)]


def check_names(names: Sequence[str], where: str) -> None:
    """Refuse too many columns, or two of one name."""
    check_limit("columns", len(names), where)
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(f"two columns are named {repeated!r}.", "Rename one.", place=where)


def check_size(n_rows: int, n_columns: int, where: str) -> None:
    """Refuse a table that is past a limit."""
    check_limit("rows", n_rows, where)
    check_limit("columns", n_columns, where)
    check_limit("table cells", n_rows * n_columns, where)


def factorize_rows(rows: Sequence[Sequence[str | None]], width: int) -> list[Factorized]:
    """The columns of rows that each have `width` values."""
    grid = np.array(rows, dtype=object).reshape(len(rows), width)
    return [Factorized.of(values) for values in grid.T]
