"""One model of a table, whatever format it is written in. `rendering.py` writes it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd

Item = TypeVar("Item")


class Strong(str):
    """An entry in bold, where the format has bold."""


@dataclass(frozen=True)
class NumberStyle:
    """How a table spells its scores. CSV holds plain numbers, whatever the style."""

    digits: int | None = None  # after the point; by default, as many as the table would give
    percent: bool = False
    limits: bool = True

    def number(self, value: float, sign: str = "", usual_digits: int = 4) -> str:
        """With a `sign` of "+", a positive number has one too."""
        if self.percent:
            value, usual_digits = 100 * value, usual_digits - 2
        return f"{value:{sign}.{usual_digits if self.digits is None else self.digits}f}"

    def with_limit(self, value: float, limit: float) -> str:
        return f"{self.number(value)}±{self.number(limit)}" if self.limits else self.number(value)

    @property
    def unit(self) -> str:
        """For a title or heading, after the name of the score."""
        return " (%)" if self.percent else ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    data: pd.DataFrame | None = None  # what CSV holds in place of the entries: plain numbers, one per field
    labels: int = 1  # leading columns that name a row. The rest hold numbers, and align right.
    prose: bool = False  # all entries are words: they align left, and wrap to fit
    bold: str = ""  # what a `Strong` entry means: a note for the formats that show it
    key: str = ""  # for LaTeX's label; by default, the title
    lead: Sequence[str] = ()  # what it comes to, in sentences that stand before it

    @property
    def styled_notes(self) -> list[str]:
        return [self.bold, *self.notes] if self.bold else list(self.notes)


@dataclass(frozen=True)
class Column(Generic[Item]):
    """A column of a table that has one row per item."""

    heading: str | None  # None leaves it out of every format but CSV
    value: Callable[[Item], Any]  # CSV holds this as it is
    format: Callable[[Any], str] = str  # the other formats show this of the value, as in `"{:.4f}".format`
    field: str | None = ""  # its name in CSV, by default the heading with underscores; None leaves it out

    @property
    def csv_name(self) -> str:
        return self.field or str(self.heading).lower().replace(" ", "_").replace("-", "_")


def tabulate(
    title: str,
    items: Iterable[Item],
    columns: Sequence[Column[Item]],
    notes: Sequence[str] = (),
    *,
    labels: int = 1,
    prose: bool = False,
) -> Table:
    """A table with a row for each item, in which CSV gets the values and the other formats their text.

    A table whose CSV has another shape, such as domains by methods, is made as a `Table` with its own `data`.
    """
    items = list(items)
    shown = [column for column in columns if column.heading is not None]
    stored = [column for column in columns if column.field is not None]
    rows = [[column.format(column.value(item)) for column in shown] for item in items]
    records = [[column.value(item) for column in stored] for item in items]
    data = pd.DataFrame(records, columns=[column.csv_name for column in stored])
    return Table(title, [str(column.heading) for column in shown], rows, notes, data, labels, prose)
