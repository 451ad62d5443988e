"""Whether a column that nobody declared holds numbers, dates or labels."""

from typing import Any

from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding.cells import Reading, without_unknown_words
from c45ens.datasets.raw import Coded
from c45ens.datasets.schema import Kind

PROBED_VALUES = 300  # enough to tell a column's type; all are checked as they are converted
STRAY_SHARE = 0.05  # up to this share of words among numbers or dates are slips, not levels


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return numerals.is_number(value)
    return isinstance(value, numerals.AMOUNT) and not isinstance(value, bool)


def is_date(value: Any) -> bool:
    return dates.is_date(value) if isinstance(value, str) else isinstance(value, dates.MOMENT)


def judge_kind(reading: Reading, name: str, tidy: Coded) -> Kind:
    cells = without_unknown_words(tidy)
    if not cells.values:
        return "nominal" if len(tidy.values) > 1 else "numeric"
    codes = range(0, len(cells.values), 1 + len(cells.values) // PROBED_VALUES)
    if all(isinstance(value := cells.values[code], str) and value.isalpha() for code in codes):
        return "nominal"  # the common case, settled cheaply
    kind: Kind
    for kind, fits in (("numeric", is_number), ("date", is_date)):
        if not (fitting := [code for code in codes if fits(cells.values[code])]):
            continue
        counts = cells.counts()
        n_fitting, n_known = counts[fitting].sum(), counts[codes].sum()
        strays, stray_cells = len(codes) - len(fitting), n_known - n_fitting
        if stray_cells >= n_fitting:
            continue
        if stray_cells > max(1, STRAY_SHARE * n_known) and (len(fitting) <= 20 or strays > 3):
            example = next(cells.values[code] for code in codes if not fits(cells.values[code]))
        elif not (kind == "numeric" and reading.table.typed and (example := _lost_spelling(cells))):
            return kind
        reading.note(f"{name!r} is read as nominal, as it has values such as {quoted(str(example))}.")
    return "nominal"


def _lost_spelling(cells: Coded) -> str | None:
    """Text that says more than its number does: 007, or 1.10 beside 1.1."""
    texts = [value for value in cells.values if isinstance(value, str)]
    seen: set[float] = set()
    for text, number in zip(texts, numerals.to_numbers(texts, ".").tolist(), strict=True):
        if number in seen or numerals.PADDED.fullmatch(text):
            return text
        seen.add(number)
    return None
