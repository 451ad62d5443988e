"""Dates in the patterns that ARFF files declare."""

import re

import numpy as np

from c45ens.common.arrays import Floats
from c45ens.datasets.dates import _parse, to_seconds

_JAVA = {"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A"}
_JAVA |= {"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "z": "%Z", "Z": "%z"}
_JAVA |= {"X": "%z", "%": "%%"}


def by_java_pattern(texts: list[str], pattern: str) -> Floats:
    """Dates in the form that an ARFF file declares, or else in any with the same order of day and month."""

    def translate(part: re.Match[str]) -> str:
        return part[1] or _JAVA.get(part[0]) or _JAVA.get(part[0][0]) or part[0]

    form = re.sub(r"'([^']+)'|([A-Za-z])\2*|%", translate, pattern)
    seconds = _parse(texts, form or "ISO8601")
    rows = np.flatnonzero(np.isnan(seconds)).tolist()
    order = "day-first" if 0 <= pattern.find("d") < pattern.find("M") else "month-first"
    seconds[rows] = to_seconds([texts[row] for row in rows], order if pattern else None)
    return seconds
