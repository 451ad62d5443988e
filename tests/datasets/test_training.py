import pandas as pd
import pytest

from c45ens.common import limits
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset
from c45ens.datasets.options import ReadOptions
from tests.datasets.files import decoded, load, told, unused, write


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


LABELS = ["a"] * 10 + ["b"] * 10


def test_odd_names_and_levels_stay_intact(tmp_path):
    levels = ["x,y", "O'Neil", "<=50K", "é", "5%_&", "=1+1"]
    data = load(tmp_path, table(**{"a:b|c": levels * 2, "c": ["p", "q"] * 6}))
    assert decoded(data)["a:b|c"] == levels * 2


def test_constant_and_empty_columns_are_unused_and_listed(tmp_path):
    data = load(tmp_path, table(one=[7] * 20, word=["w"] * 20, none=[None] * 20, x=[1, 2] * 10, c=LABELS))
    assert unused(data) == {"one": "constant", "word": "constant", "none": "empty"}
    assert all(repr(name) in " ".join(told(data)) for name in unused(data))


def test_close_values_stay_apart(tmp_path):
    data = load(tmp_path, "x,c\n" + "0,a\n1e-7,b\n0.1234561,a\n0.1234569,b\n" * 10)
    assert data.X[:4, 0].tolist() == [0, 1e-7, 0.1234561, 0.1234569]


def test_integer_labels_are_integers_in_numeric_order(tmp_path):
    assert load(tmp_path, "x,c\n1,10\n2,0\n3,7\n4,NA\n").schema.classes == (0, 7, 10)


def test_na_is_a_class_among_words_and_unknown_among_numbers(tmp_path):
    data = load(tmp_path, "x,region,c\n1,NA,NA\nNA,EU,EU\n3,EU,None\n")
    assert decoded(data) == {"x": [1, None, 3], "region": ["NA", "EU", "EU"], "c": ["NA", "EU", "None"]}


@pytest.mark.parametrize("n_rows", [4, 5000])
def test_a_mistyped_number_is_named_with_its_line(tmp_path, n_rows):
    content = "x,c\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(n_rows)) + "1O.5,1\n2,0\n"
    with pytest.raises(
        InputError, match=f"line {n_rows + 2}: '1O.5' in column 'x' is not a number.*'x': 'nominal'"
    ):
        load(tmp_path, content)
    assert "1O.5" in load(tmp_path, content, types={"x": "nominal"}).schema.attributes[0].levels


def test_numbers_with_a_common_word_are_levels(tmp_path):
    data = load(tmp_path, table(doors=["2", "3", "4", "5more"] * 5, c=LABELS))
    assert data.schema.attributes[0].levels == ("2", "3", "4", "5more")
    assert "'5more'" in told(data)[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [("who", [f"C{i}" for i in range(20)]), ("Id", range(1, 21)), ("customerID", range(900, 300, -30))],
)
def test_an_id_column_is_unused_and_named_unless_its_type_is_given(tmp_path, name, values):
    content = table(**{name: values, "x": [1, 2] * 10, "c": LABELS})
    data = load(tmp_path, content)
    assert unused(data) == {name: "id"}
    assert repr(name) in told(data)[0]
    assert not unused(load(tmp_path, content, types={name: "nominal" if name == "who" else "numeric"}))


def test_a_measurement_with_all_different_values_is_kept(tmp_path):
    data = load(tmp_path, table(dose=range(20), paid=range(100, 120), c=LABELS))
    assert not unused(data)
    assert told(data)[:-1] == ("'dose' counts the rows. If it is an id, use `ignore=['dose']`.",)


def test_dates_and_times_are_ordered_values(tmp_path):
    content = (
        "at,clock,version,c\n1970-01-02T00:00:00+01:00,9:30,1.2.10,a\n1970-01-01 00:01,1:00 PM,1.3.11,b\n"
    )
    data = load(tmp_path, content)
    assert [attribute.kind for attribute in data.schema.attributes] == ["date", "date", "nominal"]
    assert data.X[:, :2].tolist() == [[23 * 3600, 9.5 * 3600], [60, 13 * 3600]]


def test_words_merge_across_letter_case_but_codes_do_not(tmp_path):
    data = load(tmp_path, "gene,ok,c\nAA,y,Yes\nAa,Y,yes\naa,N,YES\nAA,Y,yes\nAa,n,no\n")
    assert [len(attribute.levels) for attribute in data.schema.attributes] == [3, 2]
    assert data.schema.classes == ("no", "yes")


def test_one_number_spelt_in_two_ways_is_one_class(tmp_path):
    assert load(tmp_path, "x,c\n1,0\n2,1.0\n3,1\n4,1\n").y.tolist() == [0, 1, 1, 1]


def test_target_types_and_ignored_columns_are_found_in_any_case(tmp_path):
    content = "Left,Zip Code,Day,Note\na,01,20240131,x\nb,02,20240201,y\n"
    data = load(
        tmp_path, content, target="left", types={"zip_code": "nominal", "day": "date"}, ignore=["note"]
    )
    assert decoded(data) == {
        "Zip Code": ["01", "02"],
        "Day": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")],
        "Left": ["a", "b"],
    }
    assert unused(data) == {"Note": "ignored"}
    with pytest.raises(InputError, match=r"no column 'lefft'\. Did you mean 'Left'"):
        load(tmp_path, content, target="lefft")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ([i * 1.37 for i in range(40)], "a measurement"),
        ([f"C{i}" for i in range(40)], "an id"),
        ([20 + i % 40 for i in range(400)], "a measurement"),
        (pd.date_range("2024-01-01", periods=40), "a date"),
    ],
)
def test_a_target_that_is_no_class_is_refused_unless_insisted_on(tmp_path, values, reason):
    content = table(x=[1, 2] * (len(values) // 2), t=values)
    with pytest.raises(InputError, match=f"the target 't' looks like {reason}.*`target="):
        load(tmp_path, content)
    assert load(tmp_path, content, types={"t": "nominal"}).n_classes == 40


def test_a_target_that_the_user_did_not_name_is_named(tmp_path):
    text = "a,b\n1,x\n5,y\n"
    assert told(load(tmp_path, text)) == ("Took 'b' for the target, as none was named.",)
    assert load(tmp_path, text, target="b").notices == ()


def test_unlabelled_rows_are_left_out_and_counted(tmp_path):
    data = load(tmp_path, "x,c\nred,a\ngreen,\nblue,b\ngreen,?\n")
    assert decoded(data) == {"x": ["red", "blue"], "c": ["a", "b"]}
    assert data.schema.attributes[0].levels == ("blue", "red")
    assert told(data)[:-1] == ("Left out 2 rows with no value for the target 'c'.",)


def test_a_test_file_follows_the_training_rows_and_has_no_say_in_the_schema(tmp_path):
    test = write(tmp_path, "c;k;x;colour\nb;5;3,5;green\nnew;6;4;red\n;7;5;red\n", "test.csv")
    data = load(tmp_path, "x,k,colour,c\n1,0,red,a\n2,0,blue,b\n", test=test)
    assert data.n_test == 2
    assert unused(data) == {"k": "constant"}
    assert decoded(data)["x"] == [1, 2, 3.5, 4]
    assert decoded(data)["colour"] == ["red", "blue", None, "red"]
    assert decoded(data)["c"] == ["a", "b", "b", "new"]


@pytest.mark.parametrize(
    ("test", "message"), [("x\n1\n", "needs the target"), ("x,c\n1,0\n", "Spell them alike")]
)
def test_a_test_file_must_have_the_same_classes(tmp_path, test, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "x,c\n1,a\n2,b\n", test=write(tmp_path, test, "test.csv"))


@pytest.mark.parametrize("what", ["rows", "columns", "table cells", "levels", "classes"])
def test_limits_are_enforced(tmp_path, monkeypatch, what):
    monkeypatch.setitem(limits.LIMITS, what, 2)
    with pytest.raises(InputError, match=f"{what} is past the limit of 2"):
        load(tmp_path, "x,w,c\n1,p,a\n2,q,b\n3,r,c\n4,r,c\n")


def test_a_frame_is_read_as_its_file_would_be(tmp_path):
    frame = pd.DataFrame({"c": [1, 0, None, 1], "x": [1.5, 2, 3, None], "w": ["p", "q", "r", None]})
    options = ReadOptions(target="c")
    from_file = load_dataset(write(tmp_path, frame.astype({"c": "Int64"}).to_csv(index=False)), options)
    assert load_dataset(frame, options).checksum == from_file.checksum
