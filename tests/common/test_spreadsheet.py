import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c45ens.common.spreadsheet import as_text, csv_lines, to_csv


@pytest.mark.parametrize(
    "cell", ["-3", "+1", "-1.5e-3", "-.5", "-1,5", "-5%", "+", "-", "+/-", "<=50K", "a=b", ""]
)
def test_numbers_signs_and_words_are_left_alone(cell):
    assert as_text(cell) == cell


@pytest.mark.parametrize("cell", ["=1+1", "-1+1", "+A1", "-ve", "@SUM(A1)", " =A1", "\t=A1", "-1\n=A1", "=1"])
def test_formulas_get_an_apostrophe(cell):
    assert as_text(cell) == f"'{cell}"


@given(st.lists(st.text('a,;"\r\n\t =é', max_size=4), max_size=5), st.sampled_from(["x", "xy"]))
def test_verbatim_cells_read_back(cells, names):
    text, guarded = to_csv(dict.fromkeys(names, cells), verbatim=True)
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        list(names),
        *([c] * len(names) for c in cells),
    ]
    assert guarded == []


def test_headers_are_guarded_and_missing_cells_are_blank():
    assert to_csv({"=a": ["=b", None], "n": [-1.5, float("nan")]}) == ("'=a,n\n'=b,-1.5\n,\n", ["=b", "=a"])


def test_long_columns_are_written_as_python_writes_each_cell():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=3000) * 10.0 ** rng.integers(-12, 20, 3000)
    numbers = np.r_[numbers, rng.random(500).round(12), 0, 1, 1e-4, 1e9, np.inf, np.nan]
    texts = rng.choice(np.array(["a", "b,c", "=A1", "é", None], dtype=object), len(numbers))
    rows = [(None if np.isnan(x) else x, text) for x, text in zip(numbers.tolist(), texts, strict=True)]
    assert to_csv({"x": numbers, "y": texts}) == (csv_lines([("x", "y"), *rows]), ["=A1"])
    assert to_csv({"x": numbers[:0], "y": texts[:0]})[0] == "x,y\n"
