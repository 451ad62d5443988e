"""The columns that are not attributes: the target and the weights."""

import pandas as pd
import pytest

from c45ens.common.errors import InputError
from c45ens.experiment.config.plan import load_plan
from tests.datasets.files import decoded, load, new_rows, table, told, write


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


def test_a_class_attribute_that_is_not_last_is_a_stop(tmp_path):
    arff = "@relation r\n@attribute Class {a,b}\n@attribute w {p,q}\n@data\na,p\nb,q\n"
    with pytest.raises(InputError, match="`target='Class'`"):
        load(tmp_path, arff, "a.arff")
    assert load(tmp_path, arff, "a.arff", target="w").schema.classes == ("p", "q")


def test_integer_labels_are_integers_in_numeric_order(tmp_path):
    assert load(tmp_path, "x,c\n1,10\n2,0\n3,7\n4,NA\n").schema.classes == (0, 7, 10)


def test_na_is_a_class_among_words_and_unknown_among_numbers(tmp_path):
    data = load(tmp_path, "x,region,c\n1,NA,NA\nNA,EU,EU\n3,EU,None\n")
    assert decoded(data) == {"x": [1, None, 3], "region": ["NA", "EU", "EU"], "c": ["NA", "EU", "None"]}


def test_one_number_spelt_in_two_ways_is_one_class(tmp_path):
    assert load(tmp_path, "x,c\n1,0\n2,1.0\n3,1\n4,1\n").y.tolist() == [0, 1, 1, 1]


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
