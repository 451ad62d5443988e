"""The small phrases of messages and tables."""

from c45ens.common.wording import aligned


def test_columns_are_flush_right_unless_named_and_no_line_ends_in_a_space():
    rows = [("a", "1", "long"), ("bbb", "22", "x")]
    assert aligned(rows) == ["  a     1  long", "  bbb  22     x"]
    assert aligned(rows, left=(1, 2), indent=0, gap=1) == ["  a 1  long", "bbb 22 x"]
