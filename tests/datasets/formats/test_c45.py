import pytest

from c45ens import NoticeWarning
from c45ens.common.errors import InputError
from c45ens.datasets.loading import load_dataset, read_data, read_rows
from tests.datasets.files import decoded, load, unused, write

NAMES = r"""| Weather
play, stay\, maybe,   | a list may go on after a comma
  never.

row: ignore.
ratio a\:b: continuous
sky:  light  rain, sun, U.S\. fog.
wind: discrete 3.
"""
DATA = (
    "r1, 1.5, sun, west, play.\nr2, ?, light   rain,\n east, stay\\, maybe | wrapped\nr3,.5,?,west,play.|end"
)


@pytest.fixture
def problem(tmp_path):
    write(tmp_path, DATA, "w.data")
    write(tmp_path, "r4, 1e1, U.S\\. fog, north, never.\r\n", "w.test")
    return write(tmp_path, NAMES, "w.names")


@pytest.mark.parametrize("suffix", [".names", ".data", ""])
def test_the_three_files_make_one_data_set(problem, suffix):
    data = load_dataset(problem.with_suffix(suffix))
    assert decoded(data) == {
        "ratio a:b": [1.5, None, 0.5, 10],
        "sky": ["sun", "light rain", None, "U.S. fog"],
        "wind": ["west", "east", "west", None],
        "class": ["play", "stay, maybe", "play", "never"],
    }
    assert data.n_test == 1
    assert unused(data) == {"row": "ignored"}
    assert data.schema.classes == ("play", "stay, maybe", "never")
    assert [a.levels for a in data.schema.attributes[2:]] == [
        ("light rain", "sun", "U.S. fog"),
        ("west", "east"),
    ]


def test_read_data_keeps_the_test_rows_out_unless_asked(problem):
    assert len(read_data(problem)[1]) == 3
    with pytest.warns(NoticeWarning, match="not seen in training"):
        assert len(read_data(problem, test=problem.with_suffix(".test"))[1]) == 4


def test_rows_to_classify_may_lack_the_class(problem):
    schema = load_dataset(problem).schema
    rows = read_rows(write(problem.parent, "r9, 2, sun, east\n", "w.test"), schema)
    assert rows.X[:, 1:].tolist() == [[2, 1, 1]]
    assert rows.labels is None


@pytest.mark.parametrize(
    ("names", "data", "message"),
    [
        (NAMES, "r1, 1, sun, west, play\nr2, 1, play\n", r"w.data, line 2: expected 5 values, but found 3"),
        (
            NAMES,
            "r1, 1, sun, west, play\n\nr2, 1, snow, west, play\n",
            r"w.data, line 3: 'snow' in column 'sky'",
        ),
        (NAMES, "r1, 1.2.3, sun, west, play\n", r"w.data, line 1: '1.2.3' .* not a number"),
        (NAMES, "".join(f"r, 1, sun, w{i}, play\n" for i in range(4)), "declared 'discrete 3'"),
        ("a, b.\nx: continous.\n", "1, a\n", r"w.names, line 2: .*'continous'"),
        ("1. Title: Iris Plants\n", "1, a\n", r"w.names, line 1: .*`header=0`"),
    ],
)
def test_mistakes_are_named_with_their_line(tmp_path, names, data, message):
    write(tmp_path, names, "w.names")
    with pytest.raises(InputError, match=message):
        load(tmp_path, data, "w.data")


def test_a_data_file_beside_a_prose_description_reads_as_csv(tmp_path):
    write(tmp_path, "1. Title: Iris Plants\n", "w.names")
    assert decoded(load(tmp_path, "5.1,a\n4.9,b\n", "w.data", header=0)) == {
        "x0": [5.1, 4.9],
        "x1": ["a", "b"],
    }


def test_credits_may_open_a_names_file(tmp_path):
    write(tmp_path, ";\n; From: a clinic, 1987.\n\np, q.\nn: continuous.\n", "a.names")
    assert decoded(load(tmp_path, "1,p.|7\n2,q.|8\n", "a.data")) == {"n": [1, 2], "class": ["p", "q"]}
