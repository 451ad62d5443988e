from datetime import datetime, timedelta

import openpyxl
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.formats.sheets import read_sheet
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import decoded, workbook

HOURS = [timedelta(hours=1), timedelta(hours=30)]


def load_sheet(folder, rows, **options):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    return load_dataset(folder / "a.xlsx", ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ([1.125, "2,5"], {"decimal": ","}, [1.125, 2.5]),
        ([0.1 + 0.25, 1e-300], {}, [0.35, 1e-300]),
        (["007", "012"], {}, ["007", "012"]),
        (["7", 12], {}, [7, 12]),
        (
            [datetime(2024, 1, 2), "03/01/2024"],
            {"dates": "day-first"},
            [datetime(2024, 1, d) for d in (2, 3)],
        ),
        (HOURS, {}, [datetime(1970, 1, 1, 1), datetime(1970, 1, 2, 6)]),
        (HOURS, {"types": {"a": "nominal"}}, ["1:00:00", "1 day, 6:00:00"]),
    ],
)
def test_a_cell_keeps_its_type_and_only_text_is_parsed(tmp_path, cells, options, expected):
    rows = [["a", "y"], *zip(cells, "pq", strict=True)]
    assert decoded(load_sheet(tmp_path, rows, **options))["a"] == expected


def test_a_title_a_gap_and_a_total_are_passed_over(tmp_path):
    rows = [["Sales"], [], ["a", "n", "y"], ["u", 1, "p"], [], ["v", 2, "q"], ["Total", 3]]
    assert decoded(load_sheet(tmp_path, rows)) == {"a": ["u", "v"], "n": [1, 2], "y": ["p", "q"]}


def test_a_mistake_is_named_with_its_sheet_and_row(tmp_path):
    with pytest.raises(InputError, match="sheet 'Sheet', line 5: 'few'"):
        load_sheet(tmp_path, [[], ["a", "y"], [1, "p"], [], ["few", "q"]], types={"a": "numeric"})


def test_merged_cells_share_their_value_but_a_title_stays_one(tmp_path):
    rows = [
        ["Yield"],
        ["site", "a", "b", "y"],
        ["hill", 1, None, "p"],
        [None, 2, 3, "q"],
        ["dale", 4, 5, None],
    ]
    path = workbook(tmp_path, rows, merged=["A1:D1", "A3:A4", "B3:C3", "D4:D5"])
    expected = {"site": ["hill", "hill", "dale"], "a": [1, 2, 4], "b": [1, 3, 5], "y": ["p", "q", "q"]}
    assert decoded(load_dataset(path)) == expected


def test_error_cells_are_unknown_and_true_is_not_one(tmp_path):
    rows = [["v", "n", "y"], ["a", "#NAME?", True], ["#REF!", 1, 1], ["b", 2, True]]
    expected = {"v": ["a", None, "b"], "n": [None, 1, 2], "y": ["TRUE", "1", "TRUE"]}
    found = decoded(load_dataset(workbook(tmp_path, rows)))
    assert found | {"y": list(map(str, found["y"]))} == expected


def test_a_formula_with_no_stored_value_is_a_stop(tmp_path):
    path = workbook(tmp_path, [["a", "b", "y"], [1, 2, "p"], [2, "=A3*2", "q"]])
    with pytest.raises(InputError, match="formula in B3 has no stored value"):
        load_dataset(path)
    assert len(load_dataset(path, ReadOptions(ignore=["b"]))) == 2


def test_a_colour_adds_no_cells(tmp_path):
    rows = [["a", "y"], [1, "p"]]
    assert read_sheet(workbook(tmp_path, rows, coloured=["XFD1", "A900000"]), None).rows == rows
