"""Thresholds that are short to write."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c45ens.datasets.schema import Attribute, Schema
from c45ens.ensembles.rules.rounding import roundest, short_threshold


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_rounded_threshold_parts_the_same_values(ends):
    assert ends[0] <= roundest(*ends) < ends[1]


@pytest.mark.parametrize(
    ("kind", "cut", "following", "expected"),
    [
        ("numeric", 1.234, 1.871, 1.6),
        ("numeric", -0.3, 0.2, 0),
        ("numeric", 2.5, np.inf, 2.5),
        ("date", 80_000, 90_000, 86_400),  # a whole day
        ("date", 100, 150, 120),  # a whole minute
        ("date", 100.25, 101.5, 101),
    ],
)
def test_the_roundest_number_or_time_in_the_gap_is_chosen(kind, cut, following, expected):
    schema = Schema((Attribute("x", kind),), ("a", "b"))
    assert short_threshold(cut, following, schema, 0) == expected
