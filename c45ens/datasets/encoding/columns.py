"""Cells become numbers for the learner: by a type inferred in training, and by that same type ever after."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.common.limits import check_limit
from c45ens.common.wording import listed_values, quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.labels import Label, are_answers, fold, in_order, natural
from c45ens.datasets.raw import Coded, RawColumn, RawTable
from c45ens.datasets.schema import Attribute, Kind
from c45ens.datasets.texts import Texts

BLANK = ("", "?", "#N/A")  # unknown in a column of any type
PROBED_VALUES = 300  # enough to tell a column's type; all are checked as they are converted
STRAY_SHARE = 0.05  # up to this share of words among numbers or dates are slips, not levels
ID_SHARE, ID_ROWS = 0.9, 10  # words are ids when this share of so many or more cells are distinct


@dataclass
class ColumnReader:
    table: RawTable
    decimal: str | None = None  # the user's word on what is ambiguous
    date_order: str | None = None
    notices: list[str] = field(default_factory=list)

    def infer(self, column: RawColumn, kind: Kind | None = None) -> tuple[Attribute, Floats]:
        """What a training column is, and its values. `kind` is the user's word on that."""
        declared, name = column.declared, column.name
        if declared and kind in (None, declared.kind) and (declared.levels or declared.kind != "nominal"):
            return declared, self.encode(column, declared)
        if not isinstance(column.cells, Coded) and kind in (None, "numeric"):
            return Attribute(name), column.cells
        if isinstance(packed := column.cells, Texts):
            probed = list(filter(None, packed.probe(PROBED_VALUES)))
            if not kind and not any(_is_number(x) or _is_date(x) for x in probed) and _surely_differ(packed):
                return _id_column(column)
            is_date = not declared and kind in (None, "date") and all(map(_is_date, probed))
            if is_date and (seconds := packed.iso_seconds()) is not None:
                return Attribute(name, "date", spelling=self.date_order), seconds
        cells = self.tidy(column)
        found = kind or (declared.kind if declared else self._kind(name, cells))
        if found != "nominal":
            values, spelling = self._measure(
                name, cells, found, None, may_be_labels=not kind and not declared
            )
            return Attribute(name, found, spelling=spelling), values
        known = np.count_nonzero(cells.codes >= 0)
        if not kind and known >= ID_ROWS and len(cells.values) >= ID_SHARE * known:
            return _id_column(column)
        check_limit("levels", len(cells.values), f"{self.table.source}, column {name!r}")
        cells = self.labels(name, cells, merge=not kind and not declared)
        attribute = Attribute(name, "nominal", in_order(cells.values))
        return attribute, cells.spread([attribute.index.exact[value] for value in cells.values])

    def encode(self, column: RawColumn, attribute: Attribute) -> Floats:
        """A column's values as `attribute` reads them. A level that it lacks is unknown."""
        packed = column.cells if isinstance(column.cells, Texts) else None
        if packed and attribute.kind == "date" and (seconds := packed.iso_seconds()) is not None:
            return seconds
        if attribute.kind != "nominal":
            holds = column.declared.kind if column.declared else "numeric"
            if not isinstance(column.cells, Coded) and (holds == attribute.kind or self.table.in_memory):
                return column.cells
            if holds == "date" and not isinstance(column.cells, Coded) and not np.isnan(column.cells).all():
                raise self.table.mistake(
                    0, f"column {column.name!r} holds dates, but held numbers in training."
                )
            return self._measure(column.name, self.tidy(column), attribute.kind, attribute.spelling)[0]
        cells = self.tidy(column)
        if column.declared and column.declared.levels and self.table.declared:
            self._check_declared(cells, column.declared)
        found = [attribute.index.find(value) for value in cells.values]
        if -1 not in found:
            return cells.spread(found)
        unseen = [value for value, at in zip(cells.values, found, strict=True) if at < 0]
        if unseen := [value for value in unseen if value not in numerals.UNKNOWN]:
            self.notices.append(
                f"{column.name!r}: not seen in training, so unknown: {listed_values(unseen)}."
            )
        return cells.spread([np.nan if position < 0 else position for position in found])

    def tidy(self, column: RawColumn) -> Coded:
        """The cells by value, without padding, and with marks for "unknown" as blanks."""
        if not isinstance(column.cells, Coded):
            cells = Coded.of(column.cells)
            return Coded(cells.codes, natural(cells.values))
        if column.tidy:
            return column.cells
        values = column.cells.values
        try:
            stripped = list(map(str.strip, values))
        except TypeError:  # some are numbers or truth values
            stripped = [value.strip() if isinstance(value, str) else value for value in values]
        if any(blank in stripped for blank in BLANK):
            return column.cells.respell([None if value in BLANK else value for value in stripped])
        return column.cells.respell(stripped)

    def labels(self, name: str, cells: Coded, merge: bool) -> Coded:
        """Tidy cells as levels or classes. With `merge`, Yes and YES become the commoner of the two."""
        answers = are_answers(cells.values)
        keys = [fold(value, answers) for value in cells.values]
        if merge and len(set(keys)) < len(keys):
            usual: dict[Label, Label] = {}
            for _, _, code in sorted(
                zip(-cells.counts(), map(str, cells.values), range(len(keys)), strict=True)
            ):
                usual.setdefault(keys[code], cells.values[code])
            rare = [value for value, key in zip(cells.values, keys, strict=True) if usual[key] != value]
            self.notices.append(
                f"{name!r}: merged {listed_values(rare)} with the same value in another spelling. "
                f"To keep them apart, {self.table.as_nominal(name)}"
            )
            cells = cells.respell([usual[key] for key in keys])
        return Coded(cells.codes, natural(cells.values))

    def _kind(self, name: str, cells: Coded) -> Kind:
        codes = range(0, len(cells.values), 1 + len(cells.values) // PROBED_VALUES)
        probed = {cells.values[code]: code for code in codes}
        known = [value for value in probed if value not in numerals.UNKNOWN]
        if not known:
            return "nominal" if len(probed) > 1 else "numeric"
        kind: Kind
        if all(isinstance(value, str) and value.isalpha() for value in known):
            return "nominal"  # the common case, settled cheaply
        for kind, fits in (("numeric", _is_number), ("date", _is_date)):
            if not (fitting := [probed[value] for value in known if fits(value)]):
                continue
            counts = cells.counts()
            n_fitting, n_known = counts[fitting].sum(), counts[[probed[value] for value in known]].sum()
            strays, stray_cells = len(known) - len(fitting), n_known - n_fitting
            few = stray_cells <= max(1, STRAY_SHARE * n_known) or (len(fitting) > 20 and strays <= 3)
            if stray_cells < n_fitting and few:
                return kind
            if stray_cells < n_fitting:
                stray = next(value for value in known if not fits(value))
                self.notices.append(f"{name!r} is read as nominal, as it has values such as {quoted(stray)}.")
        return "nominal"

    def _measure(
        self, name: str, cells: Coded, kind: Kind, spelling: str | None, may_be_labels: bool = False
    ) -> tuple[Floats, str | None]:
        """Numbers or dates, and how they were spelt. `spelling` is how they were in training."""
        if not numerals.UNKNOWN.isdisjoint(cells.values):
            cells = cells.respell([None if value in numerals.UNKNOWN else value for value in cells.values])
        texts = list(map(str, cells.values))
        if kind == "date":
            texts = dates.without_weekdays(texts)
            shown, doubtful = dates.date_order(texts)
            spelling = self.date_order or shown or spelling
            if doubtful and not spelling:
                fix = (
                    "Use pandas.to_datetime"
                    if self.table.in_memory
                    else "Give --dates day-first or month-first"
                )
                raise self._mistake(
                    name,
                    cells,
                    cells.values[texts.index(doubtful)],
                    f"could have the day or the month first. {fix}.",
                )
            values = dates.to_seconds(texts, spelling)
        else:
            spelling = self._decimal_mark(name, cells, texts, spelling)
            values = numerals.to_numbers(texts, spelling or ".")
        if (wrong := np.isnan(values)).any():
            what = f"a {spelling or 'valid'} date" if kind == "date" else "a number"
            if kind == "numeric" and numerals.is_number(texts[wrong.argmax()]):
                what = f"a number with {spelling!r} as its decimal mark"
            fix = f" If the column holds labels, {self.table.as_nominal(name)}" if may_be_labels else ""
            problem = f"is not {what}. Correct it, or write ? for unknown.{fix}"
            raise self._mistake(name, cells, cells.values[wrong.argmax()], problem)
        return cells.spread(values), spelling

    def _decimal_mark(self, name: str, cells: Coded, texts: list[str], trained: str | None) -> str | None:
        if self.decimal or self.table.declared:
            return self.decimal or "."
        marked = [text for text in texts if "." in text or "," in text]
        if not marked or (shown := numerals.decimal_mark(marked[:PROBED_VALUES])):
            return shown if marked else trained
        has_comma = any("," in text for text in marked)
        mark = numerals.decimal_mark(marked) or self.table.decimal or trained
        if mark is None and (has_comma or self.table.foreign) and numerals.is_number(marked[0]):
            fix = "Convert the column" if self.table.in_memory else "Give --decimal . or --decimal ,"
            raise self._mistake(name, cells, marked[0], f"could have decimals or thousands. {fix}")
        return mark

    def _check_declared(self, cells: Coded, declared: Attribute) -> None:
        for value in cells.values:
            if declared.index.find(value) < 0:
                problem = f"is not among its declared values, {listed_values(declared.levels)}. "
                problem += "Correct or declare it."
                raise self._mistake(declared.name, cells, value, problem)

    def _mistake(self, name: str, cells: Coded, value: Any, problem: str) -> Exception:
        row = cells.first_row([other == value for other in cells.values])
        return self.table.mistake(row, f"{quoted(value)} in column {name!r} {problem}")


def _surely_differ(cells: Texts) -> bool:
    """The rule for ids, where it can be settled without making a string of each cell."""
    distinct = cells.fewest_distinct() - len(numerals.UNKNOWN)
    return distinct >= max(ID_ROWS, ID_SHARE * cells.count_filled())


def _id_column(column: RawColumn) -> tuple[Attribute, Floats]:
    return Attribute(column.name, "nominal", unused="id"), np.full(len(column.cells), np.nan)


def _is_number(value: Label) -> bool:
    return numerals.is_number(value) if isinstance(value, str) else not isinstance(value, bool)


def _is_date(value: Label) -> bool:
    return isinstance(value, str) and dates.is_date(value)
