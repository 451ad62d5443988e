"""Runs the examples of each page of the manual, top to bottom, in an empty folder, and follows its links."""

import re
import shlex
import subprocess
import textwrap
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner

from c45ens.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What `table` and `plot` need of a result folder. Everything else in it is derived from these.
SUMMARY = {
    "folds.csv",
    "predictions.npz",
    "run.json",
    "resolved-config.yaml",
    "provenance.json",
    "diagnostics.csv",
}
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
    """Write each block that has a title to that file, and run the Python and console blocks."""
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


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the heading, if any, of each link and picture within the project."""
    targets = re.findall(r'(?:\]\(|src=")(?![a-z]+:)([^)"#\s]*)#?([^)"\s]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, heading) for path, heading in targets]


def anchors(page):
    """The name by which GitHub links to each heading."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("ignore::c45ens.NoticeWarning")  # a reader is meant to see these
@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_examples_run(page):
    run_page(page.read_text(encoding="utf-8"), str(page))


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_to_files_and_headings(page):
    for path, heading in links(page):
        assert path.exists()
        assert not heading or heading in anchors(path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_the_derived_files_committed_are_those_that_the_manual_links_to():
    listing = subprocess.check_output(["git", "ls-files", "results"], cwd=ROOT, text=True)
    committed = {ROOT / name for name in listing.splitlines()}
    linked = {
        path
        for page in PAGES
        for path, _ in links(page)
        if ROOT / "results" in path.parents and path.is_file()
    }
    assert {path for path in committed if path.name not in SUMMARY} == {
        path for path in linked if path.name not in SUMMARY
    }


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
