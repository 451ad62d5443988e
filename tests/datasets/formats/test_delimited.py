import gzip
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.formats import bulk
from tests.datasets.files import decoded, load

CLEAN = """age,balance,joined,city,left
26,2824.48,2023-03-06,Zürich,no
66,-7.5,2024-01-24,São Paulo,yes
19,,2024-02-04,Zürich,no
45,1200,2023-12-31,Oslo,yes
"""
EXPECTED = {
    "age": [26, 66, 19, 45],
    "balance": [2824.48, -7.5, None, 1200],
    "joined": [datetime(2023, 3, 6), datetime(2024, 1, 24), datetime(2024, 2, 4), datetime(2023, 12, 31)],
    "city": ["Zürich", "São Paulo", "Zürich", "Oslo"],
    "left": ["no", "yes", "no", "yes"],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def with_dates(form):
    text = CLEAN
    for day in EXPECTED["joined"]:
        text = text.replace(f"{day:%Y-%m-%d}", day.strftime(form))
    return text


SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("2824", "2.824").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("2824.48", '"2,824.48"').replace("1200", '"1,200"'),
    "accounting": CLEAN.replace("2824.48", "$2824.48").replace("-7.5", "($7.50)"),
    "separator line": "sep=;\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "title": "Churn, by customer\n\n" + CLEAN,
    "padded titles": "Churn,,,,\nExported,2024-05-01,,,\n,,,,\n" + CLEAN,
    "title with another separator": "Churn, 2024, all regions\n" + EUROPEAN,
    "comments": "# one, two, three, four, five\n# six\n" + CLEAN,
    "group headings": "Customer,,History,,\n" + CLEAN,
    "footnote": CLEAN + "\nSource: our books\n",
    "total": CLEAN + "Total,4016.98,,,4\n",
    "blank rows": CLEAN.replace("no\n", "no\n\n,,,,\n  \n"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "padded fields": CLEAN.replace(",", " ,  ").replace("\n", " \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in some rows": CLEAN.replace("no\n", "no,,\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "letter case": CLEAN.replace("Zürich,no\n45", "zürich,NO\n45").replace("zürich,NO", "zürich,no"),
    **{f"unknown as {mark}": CLEAN.replace(",,", f",{mark},") for mark in ("?", "NA", "n/a", "#DIV/0!", "-")},
    **{
        f"dates as {form}": with_dates(form)
        for form in (
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%Y/%m/%d",
            "%d-%b-%Y",
            "%a %d/%m/%Y",
            '"%B %d, %Y"',
            "%m/%d/%Y 12:00 AM",
        )
    },
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    data = load(tmp_path, SAVED_AS[form])
    assert decoded(data) == EXPECTED
    assert data.checksum == load(tmp_path, CLEAN).checksum


def test_every_container_gives_the_same_data(tmp_path):
    frame = pd.DataFrame(EXPECTED)
    frame.to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    frame.assign(joined=frame.joined.dt.date).to_parquet(tmp_path / "a.parquet")
    contents = {name: (tmp_path / name).read_bytes() for name in ("a.xlsx", "a.parquet")}
    contents["a.TSV.gz"] = gzip.compress(SAVED_AS["tabs"].encode())
    for name, content in contents.items():
        assert load(tmp_path, content, name).checksum == load(tmp_path, CLEAN).checksum, name


def test_a_workbook_with_two_tables_needs_a_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"day": [date(2024, 1, 1)], "x": [1]}).to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame(EXPECTED).to_excel(book, sheet_name="New", index=False)
    content = (tmp_path / "a.xlsx").read_bytes()
    with pytest.raises(InputError, match=r"`sheet=\.\.\.`: Old, New"):
        load(tmp_path, content, "a.xlsx")
    assert decoded(load(tmp_path, content, "a.xlsx", sheet="new")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "no rows"),
        ("a,b\n", "a.csv", "no rows"),
        ("a\n1\n2\n", "a.csv", "only one column"),
        ("a,b\n1,x\n\n2,5,y\n3,x\n", "a.csv", "line 4: this row has more cells"),
        ("a,b\n" + "1,x\n" * 300 + "2,5,y\n", "a.csv", "line 302: this row has more cells"),
        ('a,b\n1,x\n2,"y\n3,x\n', "a.csv", "line 3: a quote"),
        ("a,b\n1,x\ninf,y\n", "a.csv", "line 3: column 'a' holds infinity"),
        ('a,b\n1,"x\nx"\n1e999,y\n', "a.csv", "line 4: column 'a' holds infinity"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "a.csv", "not text"),
        ("a,b\n1,x\n", "a.csv.gz", "Not a gzipped file"),
        ("a,b\n1,x\n", "a.xlsx", "cannot be read as an Excel workbook"),
        ("a,b\n1,x\n", "a.parquet", "cannot be read as a Parquet file"),
        ("a,b\n1,x\n", "a.xls", "Save it as"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(tmp_path, content, name, message):
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path, content, name)
    assert name in str(caught.value)


def test_a_short_row_does_not_shift_its_fields(tmp_path):
    with pytest.raises(InputError, match="line 3: this row has fewer than 3 cells"):
        load(tmp_path, "c,a,b\nx,1,2\ny,3\nx,4,\n", target="c")


@pytest.mark.parametrize(
    ("content", "option", "values"),
    [
        (
            "a,c\n01/02/2024,x\n03/04/2024,y\n",
            {"dates": "day-first"},
            [datetime(2024, 2, 1), datetime(2024, 4, 3)],
        ),
        (
            "a,c\n01/02/2024,x\n03/04/2024,y\n",
            {"dates": "month-first"},
            [datetime(2024, 1, 2), datetime(2024, 3, 4)],
        ),
        ("a;c\n1.234;x\n999;y\n", {"decimal": ","}, [1234, 999]),
        ("a;c\n1.234;x\n999;y\n", {"decimal": "."}, [1.234, 999]),
        ('a,c\n"1,234",x\n999,y\n', {"decimal": "."}, [1234, 999]),
    ],
)
def test_what_is_ambiguous_is_refused_until_an_option_settles_it(tmp_path, content, option, values):
    with pytest.raises(InputError, match=f"line 2: .* column 'a' .* `{next(iter(option))}="):
        load(tmp_path, content)
    assert decoded(load(tmp_path, content, **option))["a"] == values


def test_day_and_month_are_never_swapped_for_single_rows(tmp_path):
    with pytest.raises(InputError, match="line 4: '02/25/2024' in column 'a' is not a day-first date"):
        load(tmp_path, "a,c\n25/01/2024,x\n01/02/2024,y\n02/25/2024,x\n")


@pytest.mark.parametrize(
    ("content", "names", "n_rows"),
    [
        ("5.1,3.5,a\n4.9,3.0,b\n4.7,3.2,a\n", ["x0", "x1"], 3),
        ("5.1 3.5 1\n4.9   3.0 0\n", ["x0", "x1"], 2),
        ("red,big,a\nblue,big,b\nred,small,a\n", ["x0", "x1"], 3),
        ("red,yes\n" * 30 + "blue,no\n" * 10, ["x0"], 40),
        ("colour,size,c\nred,big,a\nblue,big,b\n", ["colour", "size"], 2),
        ("2019,2020,c\n1,2,a\n3,4,a\n5,6,b\n7,8,b\n", ["2019", "2020"], 4),
        ("0,1,2\n5,6,0\n7,8,1\n", ["0", "1"], 2),
        (",a,c\n0,5,x\n1,6,y\n", ["Unnamed: 0", "a"], 2),
        ('"a" "c"\n"1" 5 "x"\n"2" 6 "y"\n', ["Unnamed: 0", "a"], 2),
        ("A,B,C\nA,B,yes\nB,A,no\nA,A,yes\n", ["A", "B"], 3),
        ("Exported,2024-01-01\n\na,c\n1,x\n2,y\n", ["a"], 2),
        ("Exported,today\n\na,c\nred,x\nblue,y\nred,x\nred,y\n", ["a"], 4),
        ("a,c\n\nred,x\nblue,y\nred,x\ntotal,y\n", ["a"], 4),
        ("a,c\nred,x\nblue,y\na,c\nred,y\n", ["a"], 3),
    ],
)
def test_a_header_is_told_from_data(tmp_path, content, names, n_rows):
    data = load(tmp_path, content)
    assert (data.schema.names, len(data)) == (names, n_rows)


def test_the_header_and_delimiter_can_be_given(tmp_path):
    data = load(tmp_path, "a~b\n1~2\n5~0\n6~1\n", header=2, delimiter="~")
    assert decoded(data) == {"1": [5, 6], "2": [0, 1]}


def test_another_encoding_can_be_given(tmp_path):
    data = load(tmp_path, "a,c\n1,да\n2,нет\n".encode("cp1251"), encoding="windows-1251")
    assert data.schema.classes == ("да", "нет")


@pytest.mark.parametrize("note", ["plain", '"two\nlines"'])
def test_blocks_read_as_one_pass_does_and_numbers_are_exact(tmp_path, monkeypatch, note):
    numbers = np.random.default_rng(0).normal(size=3000) * 10.0 ** np.arange(-150, 150).repeat(10)
    rows = [f"{x!r},{note},{'01' if i < 2500 else '1'}\n" for i, x in enumerate(numbers.tolist())]
    content = "x,note,c\n" + "".join(rows) + "null,other,1\n"
    whole = load(tmp_path, content)
    monkeypatch.setattr(bulk, "BLOCK", 1)
    assert load(tmp_path, content).checksum == whole.checksum
    assert whole.X[:-1, 0].tolist() == numbers.tolist()
    assert load(tmp_path, content.replace("null", "0")).X[:-1, 0].tolist() == numbers.tolist()
    assert whole.schema.classes == ("01", "1")


@pytest.mark.parametrize(
    ("field", "message"), [("1.250", "decimals or thousands"), ("nan(1)", "not a number")]
)
def test_a_late_field_stops_as_an_early_one_does(tmp_path, field, message):
    rows = [f"{n};{'pq'[n % 2]}\n" for n in range(900)]
    for at in (2, 701):
        with pytest.raises(InputError, match=f"line {at + 2}: .*{message}"):
            load(tmp_path, "".join(["n;y\n", *rows[:at], f"{field};p\n", *rows[at:]]))
