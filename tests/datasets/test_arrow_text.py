from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c45ens.common.errors import InputError
from c45ens.datasets.arrow_text import ArrowText
from c45ens.datasets.loading import read_rows
from tests.datasets.files import decoded, load, unused, write

ROWS = 1500
ARFF = "@relation r\n@attribute a string\n@attribute y {p,q}\n@data\n"
START = datetime(2023, 12, 25, tzinfo=UTC)
MOMENTS = [START + timedelta(seconds=9973 * row) for row in range(ROWS)]
STAMPS = [f"{moment:%Y-%m-%d %H:%M:%S}" for moment in MOMENTS]


def table(values, header="a,y\n"):
    return header + "".join(f"{value},{'pq'[row % 2]}\n" for row, value in enumerate(values))


def texts(values):
    return ArrowText(pa.chunked_array([values[:2], values[2:]], pa.string()))


@pytest.fixture
def no_strings(monkeypatch):
    code = ArrowText.factorized.func

    def few_only(values):
        factorized = code(values)
        assert len(factorized.uniques) < ROWS / 2, "made a string of each value"
        return factorized

    monkeypatch.setattr(ArrowText, "factorized", property(few_only))


@pytest.mark.usefixtures("no_strings")
@pytest.mark.parametrize(("name", "header"), [("t.csv", "a,y\n"), ("t.arff", ARFF)])
def test_ids_are_found_without_making_strings(tmp_path, name, header):
    assert unused(load(tmp_path, table((f"C{row}" for row in range(ROWS)), header), name)) == {"a": "id"}


@pytest.mark.parametrize("again", ["{}", "{} ", "{}\xa0"])
def test_values_that_repeat_only_far_down_are_levels(tmp_path, again):
    words = [f"w{row}" for row in range(ROWS)]
    repeats = [again.format(word) for word in words] * 3  # fewer would leave the column many-valued
    assert decoded(load(tmp_path, table(words + repeats)))["a"] == words * 4


def test_a_long_value_far_down_is_not_cut_short(tmp_path):
    words = [*(f"w{row}" for row in range(250)), "é" * 500]
    assert decoded(load(tmp_path, table(words), types={"a": "nominal"}))["a"] == words


@pytest.mark.usefixtures("no_strings")
def test_timestamps_are_read_without_making_strings(tmp_path):
    text, expected = table([*STAMPS, ""]), [*(moment.timestamp() for moment in MOMENTS), np.nan]
    data = load(tmp_path, text)
    assert data.schema.attributes[0].kind == "date"
    np.testing.assert_array_equal(data.X[:, 0], expected)
    np.testing.assert_array_equal(read_rows(write(tmp_path, text), data.schema).X[:, 0], expected)


def test_part_numbers_in_the_shape_of_dates_are_ids(tmp_path):
    assert unused(load(tmp_path, table(f"{4000 + row}-01-02" for row in range(ROWS)))) == {"a": "id"}


def test_a_timestamp_in_another_layout_keeps_its_zone(tmp_path):
    assert load(tmp_path, table([*STAMPS, "2023-12-25 02:00+02"])).X[-1, 0] == START.timestamp()


@pytest.mark.parametrize("stamp", ["2023-02-29 00:00:00", "2024-13-13 00:00:00", "2024-01-01 00:60:00"])
def test_an_impossible_timestamp_is_named_with_its_line(tmp_path, stamp):
    with pytest.raises(InputError, match=f"line {ROWS + 2}: '{stamp}"):
        load(tmp_path, table([*STAMPS, stamp]))


@given(st.lists(st.datetimes(), min_size=1), st.sampled_from([10, 16, 19, 21, 23, 26]))
def test_timestamps_agree_with_numpy(moments, length):
    stamps = [moment.isoformat(timespec="microseconds")[:length] for moment in moments]
    expected = np.array(stamps, dtype="datetime64[us]").astype(np.int64) / 1e6
    np.testing.assert_array_equal(texts(stamps).iso_seconds(), expected)


@given(st.lists(st.text("aé", max_size=11)))
def test_each_distinct_value_gets_one_code(values):
    column = texts(values)
    assert column.uniques == list(dict.fromkeys(values))
    assert [column.uniques[code] for code in column.codes] == values


@given(st.lists(st.text("ab é\t\xa0", max_size=7), min_size=1))
def test_the_bound_never_exceeds_the_distinct_values(values):
    assert texts(values).fewest_distinct() <= len({value.strip() for value in values} - {""})


@pytest.mark.parametrize("form", ["{}", "C{:08}", "{:06}-client-dont-le-nom-est-très-long"])
def test_the_bound_is_close_for_ids(form):
    assert 29_000 < texts([form.format(row % 30_000) for row in range(32_000)]).fewest_distinct() <= 30_000
