import ast
import pickle
import re
from collections import Counter
from pathlib import Path

import pytest

import c45ens
from c45ens.cli.messages import as_flag
from c45ens.common.errors import InputError, Option
from c45ens.common.names import find_name
from c45ens.common.options import read_rate

PACKAGE = Path(c45ens.__file__).parent


def test_each_interface_spells_the_option_and_leaves_the_users_text_alone():
    fix = "Use ", Option("types", {"--zip code": "nominal"}), "."
    error = pickle.loads(pickle.dumps(InputError("{0} is odd.", *fix, place=Option("min_cases"))))
    assert str(error) == "min_cases: {0} is odd. Use `types={'--zip code': 'nominal'}`."
    assert error.words(as_flag) == "--min-cases: {0} is odd. Use --type '--zip code=nominal'."


@pytest.mark.parametrize(
    ("name", "names", "position"),
    [
        ("a", ["A", "a"], 1),
        ("Zip Code", ["x", "zip_code"], 1),
        ("zipcode", ["Zip Code"], 0),
        ("top_5", ["top-5"], 0),
        ("t1", ["t-1"], None),
        ("ab", ["AB", "Ab"], None),
    ],
)
def test_a_name_is_found_loosely_only_if_that_leaves_no_doubt(name, names, position):
    assert find_name(name, names) == position


def test_a_percentage_is_the_same_double_as_its_share():
    assert read_rate("0.7%") == 0.007 != 0.7 / 100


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
