"""A table or figure is one declaration: the commands, the result folder and the page follow from it."""

import re
import subprocess
import sys
import textwrap

import pytest

from c45ens.report import view
from c45ens.report.catalogue import all_figures, all_tables
from c45ens.report.table import Column, tabulate
from c45ens.report.view import Request
from tests.report.invented import command, invent, study

SCRIPT = """
import sys
import c45ens.report.tables
c45ens.report.tables.__path__.append(sys.argv[1])
from c45ens.cli.main import main
for words in ["table", "--help"], ["table", "sizes", "--format", "csv", "--method", "Bagging"], ["report"]:
    main([*words, "--results", sys.argv[2]], standalone_mode=False)
"""


def test_the_example_of_a_table_works_from_one_new_file(tmp_path):
    example = re.search(r"(?m)^    from.*(\n(    .*)?)+", view.__doc__)[0]
    (tmp_path / "sizes.py").write_text(textwrap.dedent(example))
    folder = tmp_path / "run"
    invent(folder, study(["c45", "bagging"], ["d"], [0.0]))
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, tmp_path, folder], text=True)
    assert re.search(r"sizes +The mean size of each ensemble", printed)
    assert re.search(r"noise,domain,method,members\n0,d,bagging,\d+\n", printed)
    assert "d,c45" not in printed
    assert r"\label{tab:sizes}" in (folder / "tables/sizes.tex").read_text()
    assert '<h3 id="table-sizes">Ensemble sizes</h3>' in (folder / "report.html").read_text()


def test_a_table_of_one_domain_refuses_two(tmp_path):
    invent(tmp_path, study(["c45", "bagging"], ["d", "e"], [0.0]))
    result = command("table", "metrics", "--domain", "d", "--domain", "e", "--results", tmp_path)
    assert result.exit_code == 1
    assert "one domain at a time. Give --domain once." in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    "declared", [*all_tables().values(), *all_figures().values()], ids=lambda one: one.name
)
def test_a_view_takes_only_options_that_a_request_can_carry(declared):
    assert set(declared.options) <= {*Request.__dataclass_fields__, "metric"}


def test_a_column_gives_its_value_to_csv_and_its_text_to_the_other_formats():
    columns = [
        Column("half way", lambda number: number / 2, "{:.2f}".format),
        Column("shown", lambda number: "x" * number, field=None),
        Column(None, lambda number: -number, field="stored"),
    ]
    table = tabulate("Title", [1, 3], columns)
    assert (table.header, table.rows) == (["half way", "shown"], [["0.50", "x"], ["1.50", "xxx"]])
    assert table.data.to_dict("list") == {"half_way": [0.5, 1.5], "stored": [-1, -3]}


def test_plot_replaces_no_file_that_is_not_a_picture(tmp_path):
    invent(tmp_path, study())
    (data := tmp_path / "data.png").write_text("x,y\n1,2\n")
    result = command("plot", "ranks", "--results", tmp_path, "-o", data)
    assert result.exit_code != 0 and "not a picture" in result.output
    assert data.read_text() == "x,y\n1,2\n"
