from datetime import datetime

import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.formats import arff
from c45ens.datasets.formats.arff_header import parse_header
from tests.datasets.files import decoded, load, told, unused

HEADER = """% A comment that isn't short of "quotes"
@RELATION 'a b'

@attribute\t'the size' REAL [0, 9] % in metres
@Attribute colour {red, 'light blue', green}
@attribute class{yes,no,never}
@data
"""
EXPECTED = {"the size": [1.5, None, 0], "colour": ["light blue", "red", None], "class": ["no", "yes", "yes"]}
BODIES = {
    "plain": "1.5,'light blue',no\n?,red,yes\n0,?,yes\n",
    "double quotes": '1.5,"light blue","no"\n?,red,yes\n0,?,yes',
    "both quotes": "1.5,\"light blue\",'no'\n?,'red',yes\n0,?,yes\n",
    "unquoted spaces": "1.5,light blue,no\n?,red,yes\n0,?,yes\n",
    "padded": " 1.5 , 'light blue' , no \n\n ? , red , yes \n  \n0,?,yes,\n",
    "tabs": "1.5\t'light blue'\tno\n?\tred\tyes\n0 ? yes\n",
    "comments": "% it's\n1.5,'light blue',no % one\n  % two, three\n?,red,yes%four\n0,?,yes\n",
    "sparse": "{0 1.5, 1 'light blue', 2 no}\n{0 ?}\n{1 ?}\n",
    "sparse after dense": "1.5,'light blue',no\n{0 ?}\n{1 ?}\n",
}


@pytest.mark.parametrize("form", BODIES)
def test_every_form_of_row_reads_alike_and_keeps_the_declared_order(tmp_path, form):
    data = load(tmp_path, HEADER + BODIES[form], "a.arff")
    assert decoded(data) == EXPECTED
    assert data.schema.classes == ("yes", "no", "never")
    assert data.schema.attributes[1].levels == ("red", "light blue", "green")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(tmp_path, encoding):
    content = (HEADER + BODIES["plain"]).replace("red", "rosé").replace("\n", "\r\n").encode(encoding)
    assert decoded(load(tmp_path, content, "a.txt"))["colour"] == ["light blue", "rosé", None]


@pytest.mark.parametrize("body", [BODIES["plain"], BODIES["double quotes"], "1,red,no,{2}\n2,red,no % why\n"])
def test_regular_rows_are_read_in_bulk(body):
    assert arff.read_in_bulk(parse_header((HEADER + body).encode(), "a.arff"), "a.arff") is not None


def test_only_a_bare_question_mark_is_unknown(tmp_path):
    values = ["'a,b'", r"'\'x\''", "é", "'?'"]
    content = f"@attribute v {{{', '.join(values)}}}\n@attribute c {{p,q}}\n@data\n"
    data = load(tmp_path, content + "".join(f"{value},p\n" for value in [*values, "?"]), "a.arff")
    assert data.schema.attributes[0].levels == ("a,b", "'x'", "é", "?")
    assert decoded(data)["v"] == ["a,b", "'x'", "é", "?", None]


@pytest.mark.parametrize("last", ["2,red,no, {0.5}", "{0 2, 2 no}, {0.5}"])
def test_row_weights(tmp_path, last):
    data = load(tmp_path, f"{HEADER}1,red,no,{{5}}\n1,red,?,{{9}}\n3,red,yes\n{last}\n", "a.arff")
    assert data.weights.tolist() == [5, 1, 0.5]


def test_dates_strings_and_relations(tmp_path):
    content = """@attribute iso date
@attribute own date "dd/MM/yyyy 'at' HH:mm"
@attribute town string
@attribute review string
@attribute serial {s0,s1,s2,s3,s4,s5,s6,s7,s8,s9}
@attribute bag relational
  @attribute part numeric
@end bag
@attribute c {p,q}
@data
"""
    rows = (
        f"2001-04-03T12:12:12,'01/02/2024 at 0{i}:30',t{i % 2},'text, {i}%',s{i},'1\\n2',p\n"
        for i in range(10)
    )
    data = load(tmp_path, content + "".join(rows), "a.arff")
    first = {name: values[0] for name, values in decoded(data).items()}
    assert first == {
        "iso": datetime(2001, 4, 3, 12, 12, 12),
        "own": datetime(2024, 2, 1, 0, 30),
        "town": "t0",
        "serial": "s0",
        "c": "p",
    }
    assert unused(data) == {"review": "id", "bag": "nested"}
    assert all(repr(name) in " ".join(told(data)) for name in ("review", "bag"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,red,no\n% c\n2,red\n", "line 10: expected 3 values, but found 2"),
        (HEADER + "1,red,no,no\n", "line 8: expected 3 values, but found 4"),
        (HEADER + "1,red,no\n\n2,pink,no\n", "line 10: 'pink' in column 'colour' is not among its declared"),
        (HEADER + "1,red,no\n2x,red,no\n", "line 9: '2x' in column 'the size' is not a number"),
        ("@attribute c {p}\n@attribute x real\n@data\np,1\np,?\np\n", "line 6: expected 2 values"),
        (HEADER + "{7 1}\n", "line 8: a sparse row"),
        (HEADER + "1,red,no,{-1}\n", "line 8: a row's weight"),
        (HEADER.replace("REAL [0, 9]", "money"), "line 4: 'money' is not a type"),
        (HEADER.replace("@data", ""), "no '@data' line"),
        ("My data\n" + HEADER, "line 1: .* A comment starts with %"),
        ("@attribute d date yyyy-MM-dd\n@attribute c {p}\n@data\n2024-02-30,p\n", "line 4: .* not a date"),
    ],
)
def test_mistakes_are_named_with_their_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content, "a.arff")


def test_arff_as_weka_reads_it(tmp_path):
    header = "@attribute v {gth,'g\\th'} {0.5}\n@attribute d date yyyy {2}\n@attribute y {p,q} {1}\n@data\n"
    data = load(tmp_path, header + "'g\\th',2001,q\n{0 gth}\n'g\\11h',?,p\n", "a.arff")
    days = [datetime(2001, 1, 1), datetime(1970, 1, 1), None]
    assert decoded(data) == {"v": ["g\th", "gth", "g\th"], "d": days, "y": ["q", "p", "p"]}
    short = load(tmp_path, header.replace("yyyy", "yy") + "gth,12,p\ngth,40,q\n", "a.arff", first_year=1900)
    assert [day.year for day in decoded(short)["d"]] == [1912, 1940]
    weeks = header.replace("yyyy", "yyyy-ww") + "gth,2024-05,p\ngth,2024-06,q\n"
    with pytest.raises(InputError, match="cannot read the 'ww'"):
        load(tmp_path, weeks, "a.arff")
    assert len(load(tmp_path, weeks, "a.arff", ignore=["d"])) == 2
