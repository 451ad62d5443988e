"""Runs the examples of each page of the manual, top to bottom, in an empty folder."""

import re
import shlex
import textwrap
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner

from c45ens.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(?P<language>\w*)(?P<info>[^\n]*)\n(?P<body>.*?)^\1```$", re.M | re.S)


def run_command(line):
    words = shlex.split(line, comments=True)
    assert words[0] == "c45ens" and not {"|", "&&", ";", "<", ">>", "2>"} & set(words), (
        f"{line}: a console block takes only `c45ens ... [> FILE]`; fence other commands as sh"
    )
    words, output = (words[:-2], Path(words[-1])) if words[-2:-1] == [">"] else (words, None)
    result = CliRunner().invoke(main, words[1:], prog_name="c45ens", catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.stderr}"
    if output:
        output.write_bytes(result.stdout_bytes)


def run_page(text, name):
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        body = textwrap.dedent(block["body"])
        if title := re.search(r'title="([^"]+)"', block["info"]):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif block["language"] == "python":
            padding = "\n" * text.count("\n", 0, block.start("body"))  # tracebacks give the page's line
            exec(compile(padding + body, name, "exec"), namespace)
        elif block["language"] == "console":
            for line in body.replace("\\\n", " ").splitlines():
                if line.startswith("$ "):
                    run_command(line[2:])


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page):
    run_page(page.read_text(encoding="utf-8"), str(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?![a-z]+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_files_redirection_and_names_carry_from_block_to_block():
    run_page(
        '```csv title="a.csv"\nx,y\n```\n'
        "```console\n$ c45ens --version > v\nprinted text\n```\n"
        "```sh\nfalse\n```\n"
        "```python\nfrom pathlib import Path\n```\n"
        "```python\nPath('both').write_text(Path('a.csv').read_text() + Path('v').read_text())\n```\n",
        "page",
    )
    assert Path("both").read_text().startswith("x,y\nc45ens, version")


@pytest.mark.parametrize("block", ["```python\nassert False\n```", "```console\n$ c45ens nonsense\n```"])
def test_a_broken_example_fails(block):
    with pytest.raises(AssertionError):
        run_page(block, "page")
