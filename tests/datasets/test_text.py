import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c45ens.datasets.formats.text import read_text
from tests.datasets.files import write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=40))
@example("city\nZürich\nŁódź\n東京\nЛидз\n")
@example("a~b\n1~2\n5~0\n6~1\n")
@example("# coding: latin-1\n°±§,é\n")
def test_unicode_is_never_taken_for_another_encoding(tmp_path, encoding, text):
    assert read_text(write(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("text", ["é", "prix;€\n5;Zürich’s\n", "plain\n" * 5000 + "ñ"])
def test_windows_1252(tmp_path, text):
    assert read_text(write(tmp_path, text.encode("cp1252"))) == text
