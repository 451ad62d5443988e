"""Where a table lies in a text file or a sheet: its header, and the titles, units and notes around it."""

import numpy as np
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import TRAINING, load, told, workbook, write


def to_classify(folder, content, **options):
    return read_rows(write(folder, content, "new.csv"), load(folder, TRAINING).schema, ReadOptions(**options))


@pytest.mark.parametrize(
    ("content", "numbers"),
    [
        ("who,n\n,\n\nann,1\n  \n,\n\n", [np.nan, 1, np.nan]),
        ("who,n\n,\n,\n", [np.nan, np.nan]),
        (",\nann,1\nbob,2\nann,3\n", [np.nan, 1, 2, 3]),
        ("who,n,y\nann,1,\nMaria de los Santos,,\n", [1, np.nan]),
        ("who,n\nann,1\nbob,2\nTotal,3\n", [1, 2, 3]),
        ("who,n\nann,1\n\nSource: our books\n", [1]),
    ],
)
def test_only_a_line_with_no_separator_is_no_row_to_classify(tmp_path, content, numbers):
    np.testing.assert_array_equal(to_classify(tmp_path, content).X[:, 1], numbers)


def test_training_counts_the_notes_and_their_rows_can_be_found_again(tmp_path):
    data = load(tmp_path, TRAINING.replace("q\n", "q\n,,\n", 1) + "Total,9,6\nSource: our books,,\n")
    assert "Took 2 lines at the end" in told(data)[0]
    rows = read_rows(tmp_path / "table.csv", data.schema, every_row=False)
    assert np.flatnonzero(rows.y >= 0).tolist() == [0, 1, 3, 4, 5, 6]


def test_units_above_rows_to_classify_are_a_stop(tmp_path):
    content = "who,n\nname,kg\nann,1\nbob,2\n"
    with pytest.raises(InputError, match=r"line 2: .*`skip=1`"):
        to_classify(tmp_path, content)
    assert to_classify(tmp_path, content, skip=1).X.tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize("first", [("often", "never"), ("3", "4")])
def test_more_header_rows_are_a_stop_until_they_are_skipped(tmp_path, first):
    rows = [
        ["Q1", "Q2"],
        ["How often?", "Again?"],
        ["id one", "id two"],
        *[*zip(first, "pq", strict=True)] * 9,
    ]
    for path in (write(tmp_path, "".join(",".join(row) + "\n" for row in rows)), workbook(tmp_path, rows)):
        with pytest.raises(InputError, match=r"line 2: .*`skip=2`"):
            load_dataset(path)
        data = load_dataset(path, ReadOptions(skip=2))
        assert (len(data), data.schema.classes) == (18, ("p", "q"))


def test_repeated_names_are_numbered_alike_in_training_and_after(tmp_path):
    data = load(tmp_path, "a,a,a.1,a,y\n1,2,3,4,p\n5,6,7,8,q\n")
    assert data.schema.names == ["a", "a.2", "a.1", "a.3"]
    assert read_rows(tmp_path / "table.csv", data.schema).X.tolist() == [[1, 2, 3, 4], [5, 6, 7, 8]]
