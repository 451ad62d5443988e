"""Each guess about the first rows of a file, on the example that its docstring gives."""

from inspect import getdoc

import pytest

from c45ens.datasets.formats import header


def example_rows(function):
    """The rows that are not blank of the indented file at the end of a function's docstring."""
    lines = getdoc(function).rpartition(":\n\n")[2].splitlines()
    return [header.Record(at + 1, at, line.strip().split(",")) for at, line in enumerate(lines) if line]


@pytest.mark.parametrize(
    ("guess", "n_title_rows", "has_header"),
    [
        (header._header_after_gap, 2, True),
        (header._header_over_numbers, 1, True),
        (header._first_dense_row, 2, False),
    ],
)
def test_the_rows_above_a_table_are_counted(guess, n_title_rows, has_header):
    rows = example_rows(guess)
    assert header.count_title_rows(rows) == n_title_rows
    assert header.is_header(rows[n_title_rows], rows[n_title_rows + 1 :]) == has_header


def test_units_under_the_names_are_counted():
    _names, *rows = example_rows(header.count_subheader_rows)
    assert header.count_subheader_rows(rows, unknown={""}) == 1
    assert header.count_subheader_rows(rows[1:], unknown={""}) == 0
