import gzip
import tracemalloc

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from c45ens.common.errors import InputError
from c45ens.common.limits import LIMITS
from c45ens.datasets.formats.charsets import read_text, read_utf8
from tests.datasets.files import TRAINING, load, told, write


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


def test_an_encoding_is_named_in_a_notice_or_in_the_option(tmp_path):
    mixed = "v,y\nGenève,p\n".encode() + "Orléans,q\n".encode("cp1252")
    assert "Windows-1252, as line 3 is not UTF-8" in told(load(tmp_path, mixed))[0]
    with pytest.raises(InputError, match=r"line 3: .*`encoding="):
        load(tmp_path, mixed, encoding="utf-8")
    for name, start in (("utf-8-sig", ""), ("utf-8", "\ufeff"), ("utf-16-le", "")):
        assert load(tmp_path, (start + TRAINING).encode(name), encoding=name).schema.names == ["who", "n"]
    for content, options in ((b"v,y\n\x81\x8d,p\n", {}), (TRAINING, {"encoding": "utf-9"})):
        with pytest.raises(InputError, match="`encoding="):
            load(tmp_path, content, **options)


def test_a_gzip_file_past_the_row_limit_is_refused_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 200_000)
    monkeypatch.setattr("c45ens.datasets.formats.charsets._CHUNK", 1 << 14)
    line = b"x" * 49 + b"\n"
    path = write(tmp_path, gzip.compress(line * 5000) * 400, "a.csv.gz")
    tracemalloc.start()
    with pytest.raises(InputError, match="past the limit of 200,000"):
        read_utf8(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * len(line) / 2
    assert read_utf8(write(tmp_path, gzip.compress(line * 150_000), "a.csv.gz"))[0] == line * 150_000
