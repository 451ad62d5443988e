"""Whether a column that nobody declared holds numbers, dates or labels."""

from collections.abc import Callable
from typing import Any

from c45ens.common.arrays import Ints
from c45ens.common.errors import Option
from c45ens.common.wording import quoted
from c45ens.datasets import dates, numerals
from c45ens.datasets.encoding.cells import MARKERS_SHOWN, EncodingContext, without_unknown_words
from c45ens.datasets.raw import Factorized
from c45ens.datasets.schema import Kind

PROBED_VALUES = 300  # they show which bulk conversion to try, and the whole column bears it out or not
STRAY_SHARE = 0.05  # up to this share of words among numbers or dates are slips, not levels


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return numerals.is_number(value)
    return isinstance(value, numerals.AMOUNT) and not isinstance(value, bool)


def is_date(value: Any) -> bool:
    return dates.is_date(value) if isinstance(value, str) else isinstance(value, dates.MOMENT)


def infer_kind(context: EncodingContext, name: str, tidy: Factorized) -> Kind:
    values = without_unknown_words(tidy)
    if not values.uniques:
        return "nominal" if len(tidy.uniques) > 1 else "numeric"
    if all(isinstance(value, str) and value.isalpha() for value in values.uniques):
        return "nominal"  # the common case, settled cheaply
    if dates.are_fiscal_years(values.uniques):
        return "numeric"
    counts = values.counts()
    kind: Kind
    for kind, fits in (("numeric", is_number), ("date", is_date)):
        if (codes := _strays(values.uniques, counts, fits)) is None:
            continue
        strays, n_stray = [str(values.uniques[code]) for code in codes], counts[codes].sum()
        fix: tuple[str | Option, ...] = ()
        is_few = len(values.uniques) - len(strays) <= 20
        if n_stray > max(1, STRAY_SHARE * counts.sum()) and (is_few or len(strays) > 3):
            example: str | None = strays[0]
            if len(strays) <= MARKERS_SHOWN:
                fix = "If they mean unknown, use ", Option("unknown", strays), "."
        elif not (kind == "numeric" and context.table.origin.typed and (example := _lost_spelling(values))):
            return kind
        context.note(f"{name!r} is read as nominal, as it has values such as {quoted(str(example))}.", *fix)
    return "nominal"


def _strays(values: list[Any], counts: Ints, fits: Callable[[Any], bool]) -> list[int] | None:
    """The values that do not fit; None as soon as they are seen to fill half of the cells."""
    strays, room = [], int(counts.sum())
    for code, (value, count) in enumerate(zip(values, counts.tolist(), strict=True)):
        if not fits(value):
            strays.append(code)
            if (room := room - 2 * count) <= 0:
                return None
    return strays


def _lost_spelling(values: Factorized) -> str | None:
    """Text that says more than its number does: 007, or 1.10 beside 1.1."""
    texts = [value for value in values.uniques if isinstance(value, str)]
    seen: set[float] = set()
    for text, number in zip(texts, numerals.to_numbers(texts, ".").tolist(), strict=True):
        if number in seen or numerals.PADDED.fullmatch(text):
            return text
        seen.add(number)
    return None
