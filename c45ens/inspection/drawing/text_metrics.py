"""Measuring and wrapping the text of a drawing. Lengths are in points."""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

FONT = ["DejaVu Sans", "sans-serif"]  # the first comes with matplotlib, and is wider than most
_SLACK = 1.02  # letters fitted to pixels can be wider
_WORD = re.compile(r"(?:[=≤>] )?.[^ _/-]*[ _/-]*")  # a line may end after one


class Pen(NamedTuple):
    size: float
    weight: str = "normal"
    colour: str = "#1a1a1a"

    @property
    def line_height(self) -> float:
        return 1.25 * self.size

    def width(self, text: str) -> float:
        return _SLACK * self.size * sum(_advance(letter, self.weight) for letter in text)

    def wrap(self, parts: Iterable[str], room: float) -> list[str]:
        """All parts on one line if they fit; or else each begins a line."""
        parts = list(parts)
        if self.width(whole := " ".join(parts)) <= room:
            return [whole]
        lines = []
        for part in parts:
            lines.append("")
            for word in _WORD.findall(part):
                for piece in [word] if self.width(word.rstrip()) <= room else word:
                    if self.width((lines[-1] + piece).rstrip()) > room:
                        lines.append("")
                    lines[-1] += piece
        return [line.strip() for line in lines]


def missing_letters(text: str) -> list[str]:
    """Those that the font cannot draw."""
    known = get_font(findfont(FontProperties(family=FONT))).get_charmap()
    return sorted(letter for letter in set(text) if ord(letter) not in known)


@cache
def _advance(letter: str, weight: str) -> float:
    """At size 1. It is measured between bars, since a space alone has no ink."""
    font = FontProperties(family=FONT, weight=weight, size=1)
    with warnings.catch_warnings(action="ignore"):  # a missing letter is reported when it is drawn
        wide, narrow = (
            text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
            for text in (f"|{letter}|", "||")
        )
    return float(wide - narrow)
