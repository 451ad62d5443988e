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
# A line may end after a space, underscore, slash or hyphen, but a sign stays with the value that follows it.
_WORD = re.compile(r"(?:[=≤>] )?.[^ _/-]*[ _/-]*")


class TextStyle(NamedTuple):
    """A font's size, weight and colour."""

    size: float
    weight: str = "normal"
    colour: str = "#1a1a1a"

    @property
    def line_height(self) -> float:
        return 1.25 * self.size

    def width(self, text: str) -> float:
        return _SLACK * self.size * sum(_advance(letter, self.weight) for letter in text)

    def wrap(self, parts: Iterable[str], room: float) -> list[str]:
        """Lines no wider than `room`: all the parts on one if they fit, or else each beginning a line."""
        parts = list(parts)
        if self.width(whole := " ".join(parts)) <= room:
            return [whole]
        lines = []
        for part in parts:
            lines.append("")
            for word in _WORD.findall(part):
                fits_a_line = self.width(word.rstrip()) <= room
                pieces = [word] if fits_a_line else list(word)  # or else it may break between any letters
                for piece in pieces:
                    if self.width((lines[-1] + piece).rstrip()) > room:
                        lines.append("")
                    lines[-1] += piece
        return [line.strip() for line in lines]


def missing_letters(text: str) -> list[str]:
    """The letters of `text` that the font cannot draw."""
    known = get_font(findfont(FontProperties(family=FONT))).get_charmap()
    return sorted(letter for letter in set(text) if ord(letter) not in known)


@cache
def _advance(letter: str, weight: str) -> float:
    """A letter's width at size 1. It is measured between bars, since a space alone has no ink."""
    font = FontProperties(family=FONT, weight=weight, size=1)
    with warnings.catch_warnings(action="ignore"):  # a missing letter is reported when it is drawn
        wide, narrow = (
            text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
            for text in (f"|{letter}|", "||")
        )
    return float(wide - narrow)
