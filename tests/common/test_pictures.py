"""Writing a picture's file."""

import pytest

from c45ens.common.errors import InputError
from c45ens.common.pictures import write_picture


def test_a_picture_is_written_in_the_form_of_its_suffix_and_may_be_replaced(tmp_path):
    path = tmp_path / "new" / "tree.SVG"
    for content in (b"<svg/>", b"<svg></svg>"):
        assert write_picture(path, {"svg": content}.get) == "svg"
        assert path.read_bytes() == content


@pytest.mark.parametrize(("name", "problem"), [("data.png", "not a picture"), ("data.csv", "must end in")])
def test_another_file_is_refused_before_anything_is_drawn(tmp_path, name, problem):
    (tmp_path / name).write_text("a,b\n")
    with pytest.raises(InputError, match=problem):
        write_picture(tmp_path / name, pytest.fail)
    assert (tmp_path / name).read_text() == "a,b\n"
