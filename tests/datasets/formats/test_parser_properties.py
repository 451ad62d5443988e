"""Any bytes give a table or a clear error, and any table survives being written and read."""

import csv
import io
from contextlib import suppress
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c45ens.common.errors import InputError
from c45ens.datasets.formats import arff
from tests.datasets.files import decoded, load, write

SEEDS = {
    "a.arff": "@relation r\n@attribute x real\n@attribute d date yyyy-MM-dd\n@attribute s string\n"
    "@attribute c {p,'q r'}\n@data\n1.5,2024-01-31,u,p\n?,?,'v w','q r',{2}\n3,2024-02-01,u,p % end\n",
    "a.names": "p, q.\nx: continuous.\nv: a, b\\,c.\nw: discrete 2.\ni: ignore. | end\n",
    "a.data": "1.5, a, u, 1, p.\n?, b\\,c, v, 2, q | end\n",
    "a.csv": 'x,d,s,c\n1.5,31/01/2024,"u, v",p\nNA,01/02/2024 10:00,w,q\n3,,w,p\n',
}
PIECES = [
    *",;:.|?%{}'\"\\ \t\n\r#-e0é\x01",
    "",
    "\n\n",
    "1e999",
    "@data",
    "{0 1}",
    "9999-99-99",
    "@end",
    "12:61",
]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + draw(st.integers(0, 6)) :]
    return text.encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=120)
@given(source=st.data())
def test_any_bytes_give_a_sound_table_or_an_error_that_names_the_file(folder, name, source):
    for other in ("a.names", "a.data"):
        write(folder, SEEDS[other], other)
    noise = st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map("".join)
    try:
        data = load(folder, source.draw(damaged(SEEDS[name]) | damaged(SEEDS[name]) | noise), name)
    except InputError as error:
        assert str(folder) in str(error)
        return
    assert data.X.shape == (len(data), len(data.schema.attributes))
    assert not np.isinf(data.X).any()
    assert data.y.min() >= 0 and data.y.max() < data.n_classes
    for values, count in zip(data.X.T, data.schema.n_levels, strict=True):
        assert not count or set(values[~np.isnan(values)]) <= set(range(count))


@settings(max_examples=150)
@given(source=st.data())
def test_arff_in_bulk_agrees_with_arff_by_line(folder, source):
    header, _, body = SEEDS["a.arff"].partition("@data\n")
    content = f"{header}@data\n".encode() + source.draw(damaged(body))

    def outcome():
        with suppress(InputError):
            return load(folder, content, "a.arff").checksum

    with patch.object(arff, "read_in_bulk", return_value=None):
        by_line = outcome()
    assert outcome() == by_line


@st.composite
def tables(draw):
    word = st.text("ab,;:.|?%{}'\"\\ é", max_size=5).map(lambda text: f"k{' '.join(text.split())}k")
    levels = draw(st.lists(word, min_size=2, max_size=4, unique=True))
    number = st.floats(allow_nan=False, allow_infinity=False) | st.none()
    row = st.tuples(number, st.sampled_from([*levels, None]), st.sampled_from(levels))
    return levels, [
        (0.5, levels[0], levels[0]),
        (1.5, levels[1], levels[1]),
        *draw(st.lists(row, max_size=5)),
    ]


def spell(rows, escape):
    def field(value):
        return "?" if value is None else escape(value) if isinstance(value, str) else repr(value)

    return "".join(",".join(map(field, row)) + "\n" for row in rows)


def escaped(text, specials):
    return "".join(f"\\{character}" if character in specials else character for character in text)


@settings(max_examples=60)
@given(tables(), st.sampled_from("'\""), st.sampled_from(",;\t"))
def test_a_table_survives_each_format(folder, table, quote, delimiter):
    levels, rows = table
    expected = dict(zip(("x", "v", "class"), map(list, zip(*rows, strict=True)), strict=True))

    def for_arff(text):
        return quote + escaped(text, "\\'\"%") + quote

    listed = spell([levels], for_arff).strip()
    header = f"@attribute x real\n@attribute v {{{listed}}}\n@attribute class {{{listed}}}\n@data\n"
    assert decoded(load(folder, header + spell(rows, for_arff), "b.arff")) == expected

    def for_c45(text):
        return escaped(text, "\\,:|.")

    listed = spell([levels], for_c45)
    write(folder, f"{listed}x: continuous.\nv: {listed}", "b.names")
    assert decoded(load(folder, spell(rows, for_c45), "b.data")) == expected

    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(expected), *rows])
    assert decoded(load(folder, text.getvalue(), "b.csv")) == expected
