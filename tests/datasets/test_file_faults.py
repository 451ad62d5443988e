"""Files as other programs write them give the right table, or a stop that names the way out."""

import gzip
import tracemalloc
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from openpyxl.styles import PatternFill
from pyarrow import parquet

from c45ens.common.errors import InputError
from c45ens.common.limits import LIMITS
from c45ens.datasets.formats import text
from c45ens.datasets.formats.sheets import read_sheet
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.datasets.parsing.java_dates import by_java_pattern
from c45ens.experiment.config.document import from_yaml
from tests.datasets.files import decoded, load, told, unused, write

TRAINING = "who,n,y\n" + "ann,1,p\nbob,2,q\n" * 3


def to_classify(folder, content, **options):
    return read_rows(write(folder, content, "new.csv"), load(folder, TRAINING).schema, ReadOptions(**options))


def workbook(folder, rows, merged=(), coloured=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for cell in coloured:
        book.active[cell].fill = PatternFill("solid", fgColor="FF0000")
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def save(frame, path):
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".arff":
        kinds = {"who": "{ann,bob}", "n": "real", "y": "{p,q}"}
        header = "".join(f"@attribute {name} {kinds[name]}\n" for name in frame)
        path.write_text(f"{header}@data\n{frame.to_csv(index=False, header=False)}")
    elif path.suffix == ".data":
        path.with_suffix(".names").write_text("p, q.\nwho: ann, bob.\nn: continuous.\n")
        frame.to_csv(path, index=False, header=False)
    else:
        frame.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return path


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet", ".arff", ".data"])
@pytest.mark.parametrize("seed", range(6))
def test_rows_are_conserved_through_every_format(tmp_path, suffix, seed):
    random = np.random.default_rng(seed)
    size = random.integers(5, 40)
    frame = pd.DataFrame(
        {"who": random.choice(["ann", "bob"], size), "n": random.integers(9, size=size) + 0.5}
    )
    frame["y"] = random.choice(["p", "q"], size)
    frame = frame.mask(random.random(frame.shape) < 0.25)
    frame.loc[[0, size - 1, random.integers(size)]] = None
    frame.loc[[1, 2]] = [["ann", 1.5, "p"], ["bob", 2.5, "q"]]
    data, labelled = load_dataset(save(frame, tmp_path / f"all{suffix}")), frame.y.notna()
    np.testing.assert_array_equal(data.X[:, 1], frame.n[labelled])
    assert f"Left out {size - labelled.sum()} rows" in " ".join(told(data))
    for new in (frame, frame[["who", "n"]]):
        rows = read_rows(save(new, tmp_path / f"new{suffix}"), data.schema)
        np.testing.assert_array_equal(rows.X, np.c_[frame.who.map({"ann": 0, "bob": 1}), frame.n])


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


@pytest.mark.parametrize("closing", ['a 7" disc', 'disc 7"'])
@pytest.mark.parametrize("before", [3, 400])
def test_a_stray_quote_swallows_no_rows(tmp_path, closing, before):
    titles = ["plain"] * before + ['"Open', "plain", "plain", closing, "plain"]
    content = "n\ttitle\ty\n" + "".join(f"{n}\t{title}\t{'pq'[n % 2]}\n" for n, title in enumerate(titles))
    with pytest.raises(InputError, match=f"line {before + 2}: a quote .* line {before + 5}.*`quote='none'`"):
        load(tmp_path, content)
    assert decoded(load(tmp_path, content, quote="none"))["title"] == titles
    assert len(load(tmp_path, content, quote='"')) == before + 2


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["'a, b'", "c", r"'it\'s'", "\"'d'\""], ["a, b", "c", "it's", "'d'"]),
        (["'90s", "'80s", "O'Neil", "'90s"], ["'90s", "'80s", "O'Neil", "'90s"]),
        (["#REF!", "a", "#DIV/0!", "b"], [None, "a", None, "b"]),
        (["NA", "EU", "NA", "EU"], ["NA", "EU", "NA", "EU"]),
    ],
)
def test_single_quotes_and_error_values(tmp_path, cells, expected):
    content = '"v","n","y"\n' + "".join(f"{cell},{n},{'pq'[n % 2]}\n" for n, cell in enumerate(cells))
    assert decoded(load(tmp_path, content))["v"] == expected


@pytest.mark.parametrize("mark", " ,\t")
def test_what_r_writes(tmp_path, mark):
    content = '"v" "n" "y"\n"2" "NA" 1 "p"\n"5" NA NA "q"\n"9" "EU" 3 "q"\n"9.1" "EU" 4 NA\n'
    data = load(tmp_path, content.replace(" ", mark))
    assert decoded(data) == {"v": ["NA", None, "EU"], "n": [1, None, 3], "y": ["p", "q", "q"]}
    assert unused(data) == {"Unnamed: 0": "id"}


def test_repeated_names_are_numbered_alike_in_training_and_after(tmp_path):
    data = load(tmp_path, "a,a,a.1,a,y\n1,2,3,4,p\n5,6,7,8,q\n")
    assert data.schema.names == ["a", "a.2", "a.1", "a.3"]
    assert read_rows(tmp_path / "table.csv", data.schema).X.tolist() == [[1, 2, 3, 4], [5, 6, 7, 8]]


@pytest.mark.parametrize(
    ("cell", "message"), [("1.250", "decimals or thousands"), ("nan(1)", "not a number")]
)
def test_a_late_cell_stops_as_an_early_one_does(tmp_path, cell, message):
    rows = [f"{n};{'pq'[n % 2]}\n" for n in range(900)]
    for at in (2, 701):
        with pytest.raises(InputError, match=f"line {at + 2}: .*{message}"):
            load(tmp_path, "".join(["n;y\n", *rows[:at], f"{cell};p\n", *rows[at:]]))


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


def test_parquet_as_spark_and_dask_write_it(tmp_path):
    days = [datetime(9999, 12, 31), datetime(2020, 1, 1)]
    table = pa.table({"day": pa.array(days, pa.timestamp("us")), "y": ["p", "q"]})
    parquet.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert decoded(load_dataset(tmp_path / "a.parquet"))["day"] == days
    (parts := tmp_path / "b.parquet").mkdir()
    for number, columns in ((9, {"a": [1], "y": ["p"]}), (10, {"a": [2.5], "b": [7], "y": ["q"]})):
        index = pd.Index([number], name="__null_dask_index__")
        pd.DataFrame(columns, index).to_parquet(parts / f"part.{number}.parquet")
    data = load_dataset(parts, ReadOptions(target="y"))
    assert data.schema.names == ["a", "b"]
    assert data.X[:, 0].tolist() == [1, 2.5]
    pd.DataFrame({"k": ["u", "v"], "y": ["p", "q"]}).to_parquet(tmp_path / "c.parquet", partition_cols=["k"])
    assert decoded(load_dataset(tmp_path / "c.parquet", ReadOptions(target="y")))["k"] == ["u", "v"]


@pytest.mark.parametrize(
    ("pattern", "cell", "moment"),
    [
        ("HH:mm", "14:30", "1970-01-01 14:30"),
        ("yyMMdd", "400229", "1940-02-29"),
        ("d/M/yy", "1/2/2003", "2003-02-01"),
        ("ss.S", "01.5", "1970-01-01 00:00:01.005"),
        ("yyyy-DDD", "2024-060", "2024-02-29"),
        ("EEE, d MMM yyyy h 'o''clock' a Z", "Wed, 4 July 2001 12 o'clock AM -0730", "2001-07-04 07:30"),
        ("MM/dd/yyyy", "25/01/2024", None),
        ("dd/MM/yyyy", "2024-01-25", None),
        ("yyyy-MM-dd", "2023-02-29", None),
    ],
)
def test_java_date_patterns(pattern, cell, moment):
    expected = pd.Timestamp(moment).timestamp() if moment else np.nan
    np.testing.assert_array_equal(by_java_pattern([cell, "never"], pattern), [expected, np.nan])


def test_arff_as_weka_reads_it(tmp_path):
    header = "@attribute v {gth,'g\\th'} {0.5}\n@attribute d date yyyy {2}\n@attribute y {p,q} {1}\n@data\n"
    data = load(tmp_path, header + "'g\\th',2001,q\n{0 gth}\n'g\\11h',?,p\n", "a.arff")
    days = [datetime(2001, 1, 1), datetime(1970, 1, 1), None]
    assert decoded(data) == {"v": ["g\th", "gth", "g\th"], "d": days, "y": ["q", "p", "p"]}
    short = load(tmp_path, header.replace("yyyy", "yy") + "gth,12,p\ngth,40,q\n", "a.arff", first_year=1900)
    assert [day.year for day in decoded(short)["d"]] == [1912, 1940]
    weeks = header.replace("yyyy", "yyyy-ww") + "gth,2024-05,p\ngth,2024-06,q\n"
    with pytest.raises(InputError, match="cannot read the 'ww'"):
        load(tmp_path, weeks, "a.arff")
    assert len(load(tmp_path, weeks, "a.arff", ignore=["d"])) == 2


def test_an_encoding_is_named_in_a_notice_or_in_the_option(tmp_path):
    mixed = "v,y\nGenève,p\n".encode() + "Orléans,q\n".encode("cp1252")
    assert "Windows-1252, as line 3 is not UTF-8" in told(load(tmp_path, mixed))[0]
    with pytest.raises(InputError, match=r"line 3: .*`encoding="):
        load(tmp_path, mixed, encoding="utf-8")
    for name, start in (("utf-8-sig", ""), ("utf-8", "\ufeff"), ("utf-16-le", "")):
        assert load(tmp_path, (start + TRAINING).encode(name), encoding=name).schema.names == ["who", "n"]
    for content, options in ((b"v,y\n\x81\x8d,p\n", {}), (TRAINING, {"encoding": "utf-9"})):
        with pytest.raises(InputError, match="`encoding="):
            load(tmp_path, content, **options)


def test_credits_may_open_a_names_file(tmp_path):
    write(tmp_path, ";\n; From: a clinic, 1987.\n\np, q.\nn: continuous.\n", "a.names")
    assert decoded(load(tmp_path, "1,p.|7\n2,q.|8\n", "a.data")) == {"n": [1, 2], "class": ["p", "q"]}


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.names", "y.\nn: continuous.\ny: p, q.\n", "C5.0"),
        ("a.names", "p, q.\nn: continuous.\nm := n * 2.\n", "C5.0"),
        ("a.dat", "@relation r\n@attribute n real [0, 1]\n@inputs n\n@data\n", "KEEL"),
        ("a.txt", "+1 1:0.5 2:1 7:3\n", "LIBSVM"),
        ("a.sav", "$FL2", "SPSS"),
    ],
)
def test_near_formats_are_refused_by_name(tmp_path, name, content, format):
    write(tmp_path, "1,p\n", "a.data")
    with pytest.raises(InputError, match=format):
        load(tmp_path, content, name)


@pytest.mark.parametrize("second", ["  - path:\xa0 a.csv\n    target: y", "\xa0\xa0path: a.csv"])
def test_a_no_break_space_in_a_config_is_named_at_its_line(second):
    with pytest.raises(InputError, match=r"line 2: .* no-break space"):
        from_yaml(f"domain:\n{second}\n", "a.yaml")


def test_a_gzip_file_past_the_row_limit_is_refused_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 200_000)
    monkeypatch.setattr(text, "_CHUNK", 1 << 14)
    line = b"x" * 49 + b"\n"
    path = write(tmp_path, gzip.compress(line * 5000) * 400, "a.csv.gz")
    tracemalloc.start()
    with pytest.raises(InputError, match="past the limit of 200,000"):
        text.read_utf8(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * len(line) / 2
    assert text.read_utf8(write(tmp_path, gzip.compress(line * 150_000), "a.csv.gz"))[0] == line * 150_000


def test_a_minus_may_come_last_and_rare_spellings_are_slips(tmp_path):
    content = "n,band,y\n" + "1.5,65-,kept\n2.5,-20,lost\n" * 4 + "3.25-,65-,kept.\n4,65-,\uff4cost\n"
    found = decoded(load(tmp_path, content))
    assert (found["n"][-2:], found["band"][-1], found["y"][-2:]) == ([-3.25, 4], "65-", ["kept", "lost"])
