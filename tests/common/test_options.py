"""Reading the values of options."""

from c45ens.common.options import read_rate


def test_a_percentage_is_the_same_double_as_its_share():
    assert read_rate("0.7%") == 0.007 != 0.7 / 100
