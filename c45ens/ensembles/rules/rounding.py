"""Thresholds that are short to write. Any number in the gap between two values parts them equally well."""

import math

import numpy as np

from c45ens.datasets.schema import Schema
from c45ens.tree.conditions import shortest_float32

TIME_UNITS = (86_400, 60, 1)  # a day, a minute and a second, in the seconds in which dates are held
TIME_DIGITS = 6  # dates print no finer than a microsecond
MAX_ROUNDED = 1e300  # between larger numbers, the gap itself could overflow


def short_threshold(cut: float, following: float, schema: Schema, attribute: int) -> float:
    """A threshold for an attribute, from `cut` to below `following`, which may be infinite."""
    if schema.names[attribute] in schema.float32:
        return _roundest_float32(cut, following)
    if schema.attributes[attribute].kind == "date":
        return _roundest_time(cut, following)
    return roundest(cut, following)


def roundest(low: float, high: float) -> float:
    """A number of few digits from `low` to below `high`, as near the middle as those digits allow."""
    if max(-low, high) >= MAX_ROUNDED:
        return low
    gap_digits = -math.ceil(math.log10(high - low))  # the decimal place whose unit just spans the gap
    for digits in range(gap_digits - 1, gap_digits + 2):
        for target in (low / 2 + high / 2, low):
            rounded = round(target, digits)
            if low <= rounded < high:
                return rounded + 0.0  # turns -0.0 into 0.0
    return low


def _roundest_float32(cut: float, following: float) -> float:
    """Float32 holds 0.2 as a little over 0.2. So round between the ends as they print, and convert back."""
    low, high = shortest_float32(cut), shortest_float32(following)
    if low >= high:
        return cut
    rounded = float(np.float32(roundest(low, high)))
    return rounded if cut <= rounded < following else cut


def _roundest_time(cut: float, following: float) -> float:
    """The first whole day in the gap, or failing that the first whole minute or second."""
    for unit in TIME_UNITS:
        time = float(math.ceil(cut / unit) * unit)
        if time < following:
            return time
    return round(cut, TIME_DIGITS)
