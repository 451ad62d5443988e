from datetime import datetime, timedelta

import openpyxl
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import decoded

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
