"""The manual's examples of a method and of a kind of classifier each become ours as one new file."""

import shutil
import subprocess
import sys
from pathlib import Path

import c45ens
from tests.test_docs import BLOCK, ROOT

SCRIPT = """
from c45ens.cli.main import main
for words in "fit iris --method wagging --spread 2", "fit iris --method stump -o m", "explain m iris --row 1":
    main(words.split(), standalone_mode=False)
"""


def test_the_examples_work_when_moved_among_the_methods(tmp_path):
    package = tmp_path / "c45ens"
    shutil.copytree(Path(c45ens.__file__).parent, package, ignore=shutil.ignore_patterns("*.pyx", "*.pxd"))
    (tmp_path / "data").symlink_to(ROOT / "data")
    for block in BLOCK.finditer((ROOT / "docs/extending.md").read_text(encoding="utf-8")):
        if block["language"] == "python":
            name = block["info"].split('"')[1]
            (package / "ensembles/methods" / name).write_text(block["body"], encoding="utf-8")
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True, stderr=subprocess.STDOUT
    )
    assert "Wagging (pruned, spread=2.0)" in printed
    assert "Median stump\n" in printed  # it has no tree, and so is not called pruned
    assert "Probability" in printed
