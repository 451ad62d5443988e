import csv
import io
import re

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from c45ens.report.rendering import render
from c45ens.report.table import Strong, Table

AWKWARD = [
    "a:b|c",
    "x,y",
    "O'Neil",
    "<=50K",
    "é",
    "5%_&",
    "=1+1",
    "*a*",
    "[x](y)",
    "<b>",
    "$a^2$",
    "\\z",
    "# h",
]


def test_markdown_reads_back_as_the_same_plain_text():
    table = Table("<i>_t_", ["name", "n"], [[text, "1"] for text in AWKWARD], notes=AWKWARD)
    tokens = MarkdownIt().enable("table").parse(render(table, "markdown"))
    title, *inline = (token.children for token in tokens if token.type == "inline")
    assert {child.type for children in inline for child in children} == {"text"}
    entries = [text for name in AWKWARD for text in (name, "1")]
    assert [children[0].content for children in inline] == ["name", "n", *entries, *AWKWARD]
    assert "".join(child.content for child in title) == "<i>_t_"


def test_latex_escapes_every_special_character():
    table = Table("50%", ["a", "b"], [[r"\input{x} $_&#~^", Strong("*1±2")], ["[y]<a--b", "1-2"]])
    lines = render(table, "latex").splitlines()
    assert r"\caption{50\%}" in lines
    escaped = r"\textbackslash{}input\{x\} \$\_\&\#\textasciitilde{}\textasciicircum{}"
    assert escaped + r" & \textbf{{*}1$\pm$2} \\" in lines
    assert r"{[}y{]}$<$a{-}{-}b & 1-2 \\" in lines


def test_csv_holds_numbers_and_no_formula_or_nan():
    data = pd.DataFrame({"name": ["=1+1", "x,y"], "error": [-0.1 - 0.2, float("nan")]})
    rows = list(csv.reader(io.StringIO(render(Table("", [], [], data=data), "csv"))))
    assert rows == [["name", "error"], ["'=1+1", "-0.3"], ["x,y", ""]]


def test_text_aligns_wide_letters_and_passes_no_control_character():
    text = render(Table("t", ["name", "n"], [["数据", "1"], ["a\x1b[2J\nb", "22"]]), "text")
    assert "\x1b" not in text
    assert len({cell_len(line) for line in text.splitlines()[2:]}) == 1


def test_a_wide_table_continues_in_blocks_that_repeat_the_row_names():
    header = ["domain", *(f"method-{at}" for at in range(25))]
    table = Table("t", header, [["sonar", *(f"v{at}" for at in range(25))]])
    lines = render(table, "text", 60).splitlines()
    assert max(map(len, lines)) <= 60
    entries = [entry for line in lines if line.startswith("sonar") for entry in line.split()[1:]]
    assert entries == table.rows[0][1:]
    assert re.findall(r"v\d+", render(table, "latex")) == table.rows[0][1:]
    assert render(table, "latex").count("sonar") == render(table, "latex").count(r"\begin{table}") > 1


def test_latex_breaks_headings_only_if_the_table_would_not_fit():
    header = ["domain", *(f"gradient-{word}" for word in ("trees", "stumps", "rules", "nets", "lines", "x"))]
    latex = render(Table("t", header, [["sonar", *["12.3"] * 6]]), "latex")
    assert latex.count(r"\begin{table}") == 1
    assert r"domain & \shortstack[r]{gradient-\strut\\trees} & " in latex
    assert "shortstack" not in render(Table("t", header[:3], [["sonar", "12.3", "12.3"]]), "latex")


def test_a_long_latex_table_continues_on_further_pages():
    latex = render(Table("Table 1. Long", ["row"], [[f"v{at}"] for at in range(120)], ["note"]), "latex")
    assert re.findall(r"v(\d+)", latex) == [str(at) for at in range(120)]
    assert re.findall(r"caption{(.*)}", latex) == ["Long", "Long (continued)", "Long (continued)"]
    assert latex.endswith("note\\par\n\\end{table}\n")


@pytest.mark.parametrize(("width", "word"), [(40, "word "), (80, "word "), (40, "数")])
def test_prose_wraps_without_losing_a_word(width, word):
    table = Table("t", ["id", "claim"], [["1", word * 50], ["2", ""]], prose=True)
    text = render(table, "text", width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert text.count(word.strip()) == 50
