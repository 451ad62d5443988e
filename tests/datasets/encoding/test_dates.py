"""Columns of dates: their centuries, and numbers among them."""

import pandas as pd
import pytest

from c45ens import load_model
from c45ens.common.errors import InputError
from c45ens.datasets.loading import read_rows
from tests.datasets.files import (
    decoded,
    encode,
    encode_rows,
    known,
    load,
    new_rows,
    stored,
    table,
    write,
)
from tests.samples import c45ens


def test_dates_and_times_are_ordered_values(tmp_path):
    content = (
        "at,clock,version,c\n1970-01-02T00:00:00+01:00,9:30,1.2.10,a\n1970-01-01 00:01,1:00 PM,1.3.11,b\n"
    )
    data = load(tmp_path, content)
    assert [attribute.kind for attribute in data.schema.attributes] == ["date", "date", "nominal"]
    assert data.X[:, :2].tolist() == [[23 * 3600, 9.5 * 3600], [60, 13 * 3600]]


def years(data):
    return [stamp.year for stamp in decoded(data)["d"]]


@pytest.mark.parametrize("form", ["6/25/{}", "25.06.{}", "25-Jun-{}", "Jun 25, {}", "25 June {} 10:30"])
def test_two_digit_years_follow_one_rule(tmp_path, form):
    def content(*short):
        return table(d=[form.format(year) for year in short], c=[*"ab"])

    assert years(load(tmp_path, content("41", "98"))) == [1941, 1998]
    assert years(load(tmp_path, content("85", "04"))) == [1985, 2004]
    with pytest.raises(InputError, match=r"line 2: .* could be in 1928 or 2028.*first_year"):
        load(tmp_path, content("28", "33"))
    model = stored(tmp_path, content("28", "33"), "--first-year", "2000")
    seconds = new_rows(tmp_path, content("45", "99"), model).X[:, 0]
    assert pd.to_datetime(seconds, unit="s").year.tolist() == [2045, 2099]


@pytest.mark.parametrize("number", [2021, 45000, 1.7e9])
def test_numbers_for_dates_are_a_stop(tmp_path, number):
    data = encode(pd.DataFrame({"d": pd.to_datetime(["2020-01-01", "2022-01-01"])}), [0, 1])
    with pytest.raises(InputError, match="held dates in training"):
        encode_rows(pd.DataFrame({"d": [number]}), data.schema)
    with pytest.raises(InputError, match="held dates in training"):
        new_rows(tmp_path, f"d\n{number}\n", data)


def arff_of_dates(*dates):
    rows = "".join(f"{date},{'pq'[at % 2]}\n" for at, date in enumerate(dates))
    return f"@relation r\n@attribute d date yyMMdd\n@attribute y {{p,q}}\n@data\n{rows}"


@pytest.mark.parametrize(
    ("trained", "flags"),
    [(["120101", "400101"], ["--first-year", "1900"]), (["400101", "600101"], [])],
)
def test_arff_years_keep_the_century_of_training(tmp_path, trained, flags):
    c45ens("fit", write(tmp_path, arff_of_dates(*trained), "a.arff"), "-o", tmp_path / "model", *flags)
    schema = load_model(tmp_path / "model").model_.schema
    rows = read_rows(write(tmp_path, arff_of_dates("250301", "?"), "new.arff"), schema)
    assert known(rows.X) == [[pd.Timestamp(1925, 3, 1).timestamp()], [None]]


def test_arff_years_that_could_be_in_either_century_are_a_stop(tmp_path):
    with pytest.raises(InputError, match=r"line 5: '280101'.*could be in 1928 or 2028"):
        load(tmp_path, arff_of_dates("280101", "310101"), "a.arff")
