"""Picking the reader for a file."""

import pytest

from c45ens.common.errors import InputError
from tests.datasets.files import load, write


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
