"""Values and columns that are easily misread, each with its right value."""

import html

import numpy as np
import pandas as pd
import pytest

from c45ens import C45Classifier, NoticeWarning, load_model, read_data
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset, read_rows
from c45ens.datasets.options import ReadOptions
from c45ens.experiment.config.plan import load_plan
from tests.datasets.files import decoded, encode, encode_rows, load, told, unused, write
from tests.samples import c45ens

pytestmark = pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def new_rows(folder, content, data):
    return read_rows(write(folder, content, "new.csv"), data.schema)


def known(X):
    return [[None if np.isnan(value) else value for value in row] for row in X.tolist()]


def stored(folder, content, *flags):
    """The model that the command fits, as its file has it."""
    c45ens("fit", write(folder, content), "-o", folder / "model", *flags)
    return load_model(folder / "model").model_


def test_markers_are_unknown_in_text_and_in_typed_cells(tmp_path):
    frame = pd.DataFrame(
        {
            "n": [1, -999, 3, 4],
            "t": ["1.5", ".a", "-999.0", "2"],
            "w": ["p", "q", ".a", "p"],
            "c": [*"abb", ".a"],
        }
    )
    options = ReadOptions(unknown=[".a", -999])
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (
        frame,
        tmp_path / "a.xlsx",
        write(tmp_path, table(**frame)),
        frame.astype({"w": "category"}),
    ):
        expected = {"n": [1, None, 3], "t": [1.5, None, None], "w": ["p", "q", None], "c": [*"abb"]}
        assert decoded(load_dataset(source, options)) == expected


def test_markers_and_the_blank_level_are_stored_with_the_model(tmp_path):
    content = "x,w,c\n1,p,a\n-9,q,b\n3,,b\n"
    model = stored(tmp_path, content, "--unknown", "-9", "--unknown-as-level", "w")
    assert model.schema.attributes[1].levels == ("p", "q", "(blank)")
    expected = [[None, 2], [2, 2], [2, None]]
    assert known(new_rows(tmp_path, "x,w\n-9,\n2,-9\n2,r\n", model).X) == expected
    assert (
        known(encode_rows(pd.DataFrame({"x": [-9, 2, 2], "w": [None, "-9", "r"]}), model.schema)) == expected
    )
    with pytest.raises(InputError, match=r"'x' is numeric.*'x': 'nominal'"):
        load(tmp_path, content, unknown_as_level="x")


def test_a_weight_column_is_no_attribute_and_no_target(tmp_path):
    test = write(tmp_path, "n,x,c\n7,1,a\n", "test.csv")
    data = load(tmp_path, "x,c,n\n1,a,2\n5,,\n2,b,0.5\n", weight="N", test=test)
    assert (data.schema.names, data.schema.target, data.weights.tolist()) == (["x"], "c", [2, 0.5, 7])
    rows = new_rows(tmp_path, "x,n\n4,oops\n", data)
    assert (rows.X.tolist(), rows.labels) == ([[4]], None)
    config = {
        "domain": {"path": str(tmp_path / "table.csv"), "weight": "n", "test": str(test)},
        "method": "c45",
    }
    assert load_plan(config).datasets["table"].checksum == data.checksum


@pytest.mark.parametrize("weight", ["-1", "", "heavy", "inf"])
def test_a_bad_weight_is_named_with_its_line(tmp_path, weight):
    with pytest.raises(InputError, match=r"line 3: .*column 'n'"):
        load(tmp_path, f"x,n,c\n1,1,a\n2,{weight},b\n3,1,b\n", weight="n")


def years(data):
    return [stamp.year for stamp in decoded(data)["d"]]


def test_the_message_names_the_markers(tmp_path):
    numbers = [str(n) for n in range(40)]
    with pytest.raises(InputError, match=r"line 42: .*`unknown=\['\.z'\]`"):
        load(tmp_path, table(x=[*numbers, ".z"], c=["a", "b"] * 20 + ["a"]))
    assert (
        "`unknown=['.y', '.z']`" in told(load(tmp_path, table(x=[*"12345", ".y", ".z"], c=[*"abababa"])))[0]
    )


def test_digit_text_is_numeric_and_cased_levels_stay_apart():
    X = pd.DataFrame({"hp": ["9", "10", "?", "100"], "gene": ["CCDD", "Ccdd", "ccdd", "ccdd"]})
    data = encode(X.replace("?", np.nan), [0, 1, 0, 1])
    assert known(data.X) == [[9, 0], [10, 1], [None, 2], [100, 2]]


def test_a_code_is_not_found_by_its_number(tmp_path):
    data = load(tmp_path, "k,c\n007,a\n3.5,b\nE11,a\nF20,b\n")
    assert known(new_rows(tmp_path, "k\n007\n0007\n3.50\n3.5\n", data).X) == [[0], [None], [None], [1]]


@pytest.mark.parametrize("tick", ["x", "Yes", 1, True])
def test_a_tick_box_has_blank_as_its_other_level(tmp_path, tick):
    X, y = pd.DataFrame({"t": [tick, None] * 6}), ["in", "out"] * 6
    before = X.copy()
    assert C45Classifier().fit(X, y).predict(X).tolist() == y
    pd.testing.assert_frame_equal(X, before)
    assert load(tmp_path, table(**X, c=y)).X[:2].tolist() == [[0], [1]]


def test_a_tick_may_be_in_either_case(tmp_path):
    data = load(tmp_path, "t,c\nx,a\nX,a\nx,a\n,b\n")
    assert data.X[:, 0].tolist() == [0, 0, 0, 1]
    assert new_rows(tmp_path, "t\nX\n", data).X.tolist() == [[0]]


def test_a_masked_label_is_refused():
    with pytest.raises(InputError, match="row 1 has no label"):
        encode([[1], [2], [3]], np.ma.masked_equal([0, -1, 1], -1))


def test_a_declared_attribute_is_no_tick_box(tmp_path):
    arff = "@relation r\n@attribute t {x}\n@attribute c {a,b}\n@data\nx,a\n?,b\n"
    assert known(load(tmp_path, arff, "a.arff").X) == [[0], [None]]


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


def test_fiscal_years_are_their_first_years(tmp_path):
    data = load(tmp_path, "fy,c\n2003-04,a\n2008-09,b\n")
    assert data.X.tolist() == [[2003], [2008]]
    assert new_rows(tmp_path, "fy\n2019-20\n1999/00\n", data).X.tolist() == [[2019], [1999]]
    assert load(tmp_path, "m,c\n2003-04,a\n2003-05,b\n").schema.attributes[0].kind == "date"


@pytest.mark.parametrize("n_rows", [4, 3000])
@pytest.mark.parametrize(
    ("usual", "odd", "problem"),
    [
        ("{}", "2.750", "decimals or thousands"),
        ("{}%", "15", "unit"),
        ("{}", "9%", "unit"),
        ("${}", "¥9", "unit"),
    ],
)
def test_an_odd_number_is_a_stop_wherever_it_is(tmp_path, n_rows, usual, odd, problem):
    rows = [f"{usual.format(n + 1)};{'ab'[n % 2]}\n" for n in range(n_rows)]
    with pytest.raises(InputError, match=f"line {n_rows + 1}: .*{problem}"):
        load(tmp_path, "".join(["x;c\n", *rows[:-1], f"{odd};a\n", rows[-1]]))


@pytest.mark.parametrize(("trained", "new"), [("5%", "15"), ("€5", "£5"), ("5", "12%"), ("5.5", "12%")])
def test_new_rows_keep_the_unit_of_training(tmp_path, trained, new):
    data = load(tmp_path, f"x,c\n{trained},a\n0,b\n")
    with pytest.raises(InputError, match="not in the unit of the training rows"):
        new_rows(tmp_path, f"x\n{new}\n", data)


@pytest.mark.parametrize(("trained", "expected"), [("3.100,25", 2750), ("3,25", 2750), ("3.25", 2.75)])
@pytest.mark.parametrize("other", ["1", "0.5", "0,5"])
def test_the_decimal_mark_is_that_of_training(tmp_path, trained, expected, other):
    data = load(tmp_path, f"x;c\n{trained};a\n7;b\n")
    assert new_rows(tmp_path, f"x;other\n2.750;{other}\n", data).X.tolist() == [[expected]]


@pytest.mark.parametrize("dtype", [int, float, np.float32, object])
def test_masked_is_unknown(dtype):
    X = np.ma.masked_equal(np.array([[1, 5], [-1, 6], [3, -1]]), -1).astype(dtype)
    assert known(encode(X, [0, 1, 0]).X) == [[1, 5], [None, 6], [3, None]]


@pytest.mark.parametrize("seed", range(5))
def test_float32_and_float64_rows_get_the_same_predictions(tmp_path, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.integers(-20, 20, (200, 3)) / [10, 7e5, 3e-9], columns=[*"pqr"])
    X, y = X.mask(random.random(X.shape) < 0.05), random.integers(0, 3, 200)
    for frame in (X, X.assign(w=random.choice([*"uv"], 200))):
        narrow = [
            frame.astype(dict.fromkeys("pqr", kind)) for kind in ("float32", "Float32", "float[pyarrow]")
        ]
        narrow.append(frame.astype({"q": "float32"}))
        expected = C45Classifier(prune=False).fit(frame, y).predict_proba(frame)
        narrow[0].to_parquet(file := tmp_path / "new.parquet")
        for trained in (frame, narrow[0], narrow[-1]):
            tree = C45Classifier(prune=False).fit(trained, y)
            for rows in (frame, *narrow, *([narrow[0].to_numpy()] if frame is X else [])):
                np.testing.assert_array_equal(tree.predict_proba(rows), expected)
            rows = read_rows(file, tree.model_.schema).X
            np.testing.assert_array_equal(tree.model_.decision_policy.predict_proba(rows), expected)


def test_a_float32_becomes_the_lowest_double_that_rounds_to_it():
    values = np.r_[np.random.default_rng(0).normal(size=500), 1, -1, 0.5, -4].astype(np.float32)[:, None]
    lowest = encode_rows(values, encode(np.array([[0.0], [1.5]]), [0, 1]).schema)
    assert (lowest.astype(np.float32) == values).all()
    assert (np.nextafter(lowest, -np.inf).astype(np.float32) < values).all()


@pytest.mark.parametrize(
    "labels", [("2024-01-31", "2024-02-29"), ("2024-01-31 00:00:00", "2024-01-31 09:30:00")]
)
def test_dates_as_classes_have_one_spelling(tmp_path, labels):
    frame = pd.DataFrame({"x": [1, 2], "c": pd.to_datetime(labels)})
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    for source in (frame, tmp_path / "a.xlsx", write(tmp_path, table(**frame))):
        assert load_dataset(source).schema.classes == labels


def test_numbered_columns_go_by_position():
    X = np.array([[0, 1], [1, 0]] * 5)
    swapped = pd.DataFrame(X, columns=[1, 0])
    assert C45Classifier().fit(X, X[:, 0]).score(swapped, X[:, 0]) == 1
    assert C45Classifier().fit(swapped, X[:, 0]).score(X, X[:, 0]) == 1


def test_unseen_levels_warn_and_other_codes_stop():
    X = pd.DataFrame({"size": ["small", "large"] * 6, "x": [1, 2, 3] * 4})
    tree = C45Classifier().fit(X, [0, 1] * 6)
    with pytest.warns(NoticeWarning, match="not seen in training"):
        tree.predict(X.assign(size=["S"] * 11 + ["large"]))
    with pytest.raises(InputError, match="'size' has no value that training had"):
        tree.predict(X.assign(size=["S", "L"] * 6))


@pytest.mark.parametrize("number", [2021, 45000, 1.7e9])
def test_numbers_for_dates_are_a_stop(tmp_path, number):
    data = encode(pd.DataFrame({"d": pd.to_datetime(["2020-01-01", "2022-01-01"])}), [0, 1])
    with pytest.raises(InputError, match="held dates in training"):
        encode_rows(pd.DataFrame({"d": [number]}), data.schema)
    with pytest.raises(InputError, match="held dates in training"):
        new_rows(tmp_path, f"d\n{number}\n", data)


def test_an_id_with_a_repeat_and_a_gap_is_an_id():
    X = pd.DataFrame({"patient_id": [*range(500, 528), 500, None], "x": [1, 2] * 15})
    assert unused(encode(X, [0] * 15 + [1] * 15)) == {"patient_id": "id"}


def test_a_column_with_too_many_levels_for_its_rows_is_set_aside(tmp_path):
    def content(n_levels):
        return table(ticket=[f"T{row % n_levels}" for row in range(300)], x=[1, 2] * 150, c=[*"abc"] * 100)

    assert unused(load(tmp_path, content(90))) == {"ticket": "many-valued"}
    assert not unused(load(tmp_path, content(90), types={"ticket": "nominal"}))
    assert "89 levels in 300 rows" in told(fewer := load(tmp_path, content(89)))[0]
    assert not unused(fewer)


def test_a_class_attribute_that_is_not_last_is_a_stop(tmp_path):
    arff = "@relation r\n@attribute Class {a,b}\n@attribute w {p,q}\n@data\na,p\nb,q\n"
    with pytest.raises(InputError, match="`target='Class'`"):
        load(tmp_path, arff, "a.arff")
    assert load(tmp_path, arff, "a.arff", target="w").schema.classes == ("p", "q")


def test_read_data_returns_the_weights(tmp_path):
    arff = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1,a,{3}\n2,b\n"
    with pytest.warns(NoticeWarning, match="sample_weight"):
        assert read_data(write(tmp_path, arff, "a.arff"))[0].attrs["weights"] == [3, 1]


def test_a_run_and_its_report_name_the_target(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arff = "@relation r\n@attribute x real\n@attribute soil {a,b}\n@data\n" + "1,a\n2,b\n" * 10
    write(tmp_path, arff, "plots.arff")
    write(tmp_path, "domain: plots.arff\nmethod: c45\n", "study.yaml")
    assert "plots: predicting 'soil'." in c45ens("run", "study.yaml", "--jobs", "1").stderr
    page = (tmp_path / c45ens("report").stdout.strip()).read_text()
    assert "The target of plots is 'soil'." in html.unescape(page)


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


def test_a_model_of_plain_numbers_refuses_percentages(tmp_path):
    new = pd.DataFrame({"x": ["12%"]})
    fitted = C45Classifier().fit(pd.DataFrame({"x": [5.0, 15.0]}), ["a", "b"])
    stored(tmp_path, "x,c\n5,a\n15,b\n")
    for model in (fitted, load_model(tmp_path / "model")):
        with pytest.raises(InputError, match=r"'12%'.*not in the unit of the training rows"):
            model.predict(new)


def test_a_tick_box_from_read_data_still_takes_blank_for_a_level(tmp_path):
    X, y = read_data(write(tmp_path, table(box=["x"] * 6 + [""] * 4, c=list("aaaaaabbbb"))))
    new = pd.DataFrame({"box": ["x", None]})
    assert C45Classifier().fit(X, y).predict(new).tolist() == ["a", "b"]
