"""Conventions that hold across the package's source."""

import ast
import re
from collections import Counter
from pathlib import Path

import c45ens

PACKAGE = Path(c45ens.__file__).parent


def test_only_the_command_line_spells_a_flag():
    spelt = [
        f"{file}: {node.value}"
        for file in PACKAGE.rglob("*.py")
        if "cli" not in file.relative_to(PACKAGE).parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and re.search(r"(?<![\w-])--[a-z]{2}", str(node.value))
    ]
    assert spelt == []


def test_no_two_public_classes_share_a_name_and_no_folder_is_crowded():
    sources = [file for ending in ("py", "pyx", "pxd") for file in PACKAGE.rglob(f"*.{ending}")]
    declared = re.compile(r"^(?:cdef )?(?:class|struct) ([A-Z]\w*)", re.MULTILINE)
    classes = {
        (name, file.with_suffix("")) for file in sources for name in declared.findall(file.read_text())
    }
    assert [name for name, count in Counter(name for name, _ in classes).items() if count > 1] == []
    assert max(Counter(module.parent for module in {file.with_suffix("") for file in sources}).values()) <= 18
