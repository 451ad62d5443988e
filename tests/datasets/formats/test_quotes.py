"""Single quotes, stray quotes, and R's way of quoting."""

import pytest

from c45ens.common.errors import InputError
from tests.datasets.files import decoded, load, unused


@pytest.mark.parametrize("closing", ['a 7" disc', 'disc 7"'])
@pytest.mark.parametrize("before", [3, 400])
def test_a_stray_quote_swallows_no_rows(tmp_path, closing, before):
    titles = ["plain"] * before + ['"Open', "plain", "plain", closing, "plain"]
    content = "n\ttitle\ty\n" + "".join(f"{n}\t{title}\t{'pq'[n % 2]}\n" for n, title in enumerate(titles))
    with pytest.raises(InputError, match=f"line {before + 2}: a quote .* line {before + 5}.*`quote='none'`"):
        load(tmp_path, content)
    assert decoded(load(tmp_path, content, quote="none"))["title"] == titles
    assert len(load(tmp_path, content, quote='"')) == before + 2


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["'a, b'", "c", r"'it\'s'", "\"'d'\""], ["a, b", "c", "it's", "'d'"]),
        (["'90s", "'80s", "O'Neil", "'90s"], ["'90s", "'80s", "O'Neil", "'90s"]),
        (["#REF!", "a", "#DIV/0!", "b"], [None, "a", None, "b"]),
        (["NA", "EU", "NA", "EU"], ["NA", "EU", "NA", "EU"]),
    ],
)
def test_single_quotes_and_error_values(tmp_path, values, expected):
    content = '"v","n","y"\n' + "".join(f"{value},{n},{'pq'[n % 2]}\n" for n, value in enumerate(values))
    assert decoded(load(tmp_path, content))["v"] == expected


@pytest.mark.parametrize("mark", " ,\t")
def test_what_r_writes(tmp_path, mark):
    content = '"v" "n" "y"\n"2" "NA" 1 "p"\n"5" NA NA "q"\n"9" "EU" 3 "q"\n"9.1" "EU" 4 NA\n'
    data = load(tmp_path, content.replace(" ", mark))
    assert decoded(data) == {"v": ["NA", None, "EU"], "n": [1, None, 3], "y": ["p", "q", "q"]}
    assert unused(data) == {"Unnamed: 0": "id"}
