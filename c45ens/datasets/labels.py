"""When two spellings are one label, and in which order labels come."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

Label = str | int | float | bool

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]{1,2}|\.[0-9]+)?")


class LabelIndex:
    """Finds a label's position: as it is, else as it prints (1 and "1"), else by its meaning ("01", "YES")."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self.exact = {label: position for position, label in enumerate(labels)}

    def find(self, label: Label) -> int:
        """-1 if there is no such label, or more than one."""
        if (position := self.exact.get(label)) is not None:
            return position
        if (position := self._printed.get(str(label).strip())) is not None:
            return position
        return self._meant.get(_meaning(label), -1)

    @cached_property
    def _printed(self) -> dict[str, int]:
        return {str(label).strip(): position for position, label in enumerate(self.labels)}

    @cached_property
    def _meant(self) -> dict[Label, int]:
        positions: dict[Label, int] = {}
        for position, meaning in enumerate(map(_meaning, self.labels)):
            positions[meaning] = -1 if meaning in positions else position
        return positions


def _meaning(label: Label) -> Label:
    if isinstance(label, bool):
        return str(label).lower()
    if not isinstance(label, str):
        return label
    text = label.strip()
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else fold_case(text)


def fold_case(text: str) -> str:
    """A word in lower case. Codes whose case may be their meaning (A, Aa, AaBb) stay as they are."""
    folded = text.casefold()
    is_word = len(text) > 2 or folded in ("no", "ok")
    return folded if is_word and (text.isupper() or text.istitle() or text[1:].islower()) else text


def natural(labels: list[Label]) -> list[Label]:
    """Whole numbers as integers, if that is what all the labels are and no spelling is lost."""
    if all(
        _WHOLE.fullmatch(x) if isinstance(x, str) else isinstance(x, float) and x % 1 == 0 for x in labels
    ):
        return [int(label) for label in labels]
    return labels


def in_order(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Sorted, with numbers before words."""
    return tuple(sorted(labels, key=lambda label: (isinstance(label, str), label)))
