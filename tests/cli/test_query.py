"""`c45ens query`."""

import pytest

from tests.cli.files import table, write
from tests.samples import c45ens

pytestmark = pytest.mark.usefixtures("folder_with_data")


@pytest.mark.parametrize("method", ["c45", "naive-bayes"])
def test_query_prints_the_doubtful_rows_of_the_pool(method):
    write("known.csv", "c,y", *["p,a", "q,b", "r,a", "r,b"] * 10)
    write("pool.csv", "row,c", "007,p", "=1+1,r", "009,q", "010,r")
    printed = table(c45ens("query", "known.csv", "pool.csv", "-n", 2, "--method", method))
    assert sorted(printed.to_numpy().tolist()) == [["'=1+1", "r", "2", "0.5"], ["010", "r", "4", "0.5"]]
    assert list(printed) == ["input_row", "c", "row", "certainty"]


def test_query_asks_only_about_the_unlabelled_rows_of_one_file():
    write("some.csv", "y,c", *["a,p", "b,q", "a,r", "b,r"] * 10, ",p", ",r")
    printed = table(c45ens("query", "some.csv", "some.csv", "--target", "y"))
    assert printed["row"].tolist() == ["42", "41"]
