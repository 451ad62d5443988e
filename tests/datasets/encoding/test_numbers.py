"""Columns of numbers: their decimal marks and units, and typos among them."""

import pandas as pd
import pytest

from c45ens import C45Classifier, load_model
from c45ens.common.errors import InputError
from tests.datasets.files import decoded, load, new_rows, stored


def test_close_values_stay_apart(tmp_path):
    data = load(tmp_path, "x,c\n" + "0,a\n1e-7,b\n0.1234561,a\n0.1234569,b\n" * 10)
    assert data.X[:4, 0].tolist() == [0, 1e-7, 0.1234561, 0.1234569]


@pytest.mark.parametrize("n_rows", [4, 5000])
def test_a_mistyped_number_is_named_with_its_line(tmp_path, n_rows):
    content = "x,c\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(n_rows)) + "1O.5,1\n2,0\n"
    with pytest.raises(
        InputError, match=f"line {n_rows + 2}: '1O.5' in column 'x' is not a number.*'x': 'nominal'"
    ):
        load(tmp_path, content)
    assert "1O.5" in load(tmp_path, content, types={"x": "nominal"}).schema.attributes[0].levels


def test_a_minus_may_come_last_and_rare_spellings_are_typos(tmp_path):
    content = "n,band,y\n" + "1.5,65-,kept\n2.5,-20,lost\n" * 4 + "3.25-,65-,kept.\n4,65-,\uff4cost\n"
    found = decoded(load(tmp_path, content))
    assert (found["n"][-2:], found["band"][-1], found["y"][-2:]) == ([-3.25, 4], "65-", ["kept", "lost"])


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


def test_a_model_of_plain_numbers_refuses_percentages(tmp_path):
    new = pd.DataFrame({"x": ["12%"]})
    fitted = C45Classifier().fit(pd.DataFrame({"x": [5.0, 15.0]}), ["a", "b"])
    stored(tmp_path, "x,c\n5,a\n15,b\n")
    for model in (fitted, load_model(tmp_path / "model")):
        with pytest.raises(InputError, match=r"'12%'.*not in the unit of the training rows"):
            model.predict(new)
