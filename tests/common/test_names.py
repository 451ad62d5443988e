"""Finding what a user means by a name."""

import pytest

from c45ens.common.names import find_name


@pytest.mark.parametrize(
    ("name", "names", "position"),
    [
        ("a", ["A", "a"], 1),
        ("Zip Code", ["x", "zip_code"], 1),
        ("zipcode", ["Zip Code"], 0),
        ("top_5", ["top-5"], 0),
        ("t1", ["t-1"], None),
        ("ab", ["AB", "Ab"], None),
    ],
)
def test_a_name_is_found_loosely_only_if_that_leaves_no_doubt(name, names, position):
    assert find_name(name, names) == position
