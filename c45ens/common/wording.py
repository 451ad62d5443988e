"""The small phrases that messages, tables and figures are made of."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from numbers import Number

_LONGEST_QUOTED = 60
_MAX_CHOICES = 40


def printable(value: object) -> str:
    """A user's text on one line, with what would steer a terminal or break a row written as escapes."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """`printable`, but the line breaks stay."""
    return "\n".join(map(printable, text.split("\n")))


def quoted(value: object) -> str:
    """A value, short enough for a message."""
    if value is None:
        return "nothing"
    if not isinstance(value, str | Number | list | dict):
        return f"a {type(value).__name__}"
    text = str(value)
    text = text if len(text) <= _LONGEST_QUOTED else f"{text[: _LONGEST_QUOTED - 3]}..."
    return repr(text) if isinstance(value, str) else text


def listed(words: Sequence[object], most: int = 8, last: str = " and ") -> str:
    """`a, b and c`; a long list is cut short."""
    shown = list(map(str, words[:most]))
    if len(words) > most:
        return f"{', '.join(shown[:-1])} and {len(words) - most + 1:,} more"
    but_last = ", ".join(shown[:-1])
    return last.join(filter(None, [but_last, *shown[-1:]]))


def listed_values(values: Sequence[object], most: int = 8) -> str:
    """`listed`, with each value `quoted`."""
    return listed([*map(quoted, values[:most]), *values[most:]], most)


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 row` or `1,200 rows`. Give the `plural` if it does not just add an s."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


def spell_cases(weight: float) -> str:
    """A number of cases, with one decimal only if it has a fraction."""
    return f"{weight:,.1f}".removesuffix(".0")


def percent(rate: float) -> str:
    return f"{rate * 100:g}%"


def aligned(
    rows: Sequence[Sequence[str]], left: Collection[int] = (0,), indent: int = 2, gap: int = 2
) -> list[str]:
    """A line per row, in columns `gap` spaces apart. They are flush right, but for those in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = [
            text.ljust(width) if column in left else text.rjust(width)
            for column, (text, width) in enumerate(zip(row, widths, strict=True))
        ]
        lines.append((" " * indent + (" " * gap).join(padded)).rstrip())
    return lines


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The fix for a name that is not one of `choices`."""
    names = list(choices)
    by_folded = {name.casefold(): name for name in names}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[close[0]]!r}?"
    return f"Choose from: {listed(names, _MAX_CHOICES, last=', ')}."
