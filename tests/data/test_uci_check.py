import os
from pathlib import Path

import pytest

from c45ens.datasets.domains.text_table import DomainTable, by_column, raw_table
from c45ens.datasets.encoding.training import encode_with_target
from c45ens.datasets.options import DEFAULTS
from data.builder.uci_check import LAYOUTS, check_domain, compare_values

UCI_FOLDER = os.environ.get("C45ENS_UCI")


def rows(text):
    return [row.split(",") for row in text.split()]


def compare(theirs):
    ours = rows("1.5,red,yes 2,blue,no ?,red,no 4,?,yes")
    table = DomainTable(by_column(["size", "colour", "class"], ours), ["size"])
    return compare_values(
        encode_with_target(raw_table(table.columns, table.schema(), "table"), DEFAULTS), rows(theirs)
    )


@pytest.mark.skipif(not UCI_FOLDER, reason="C45ENS_UCI does not name a folder of UCI's files")
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_domain_agrees_with_uci(name):
    finding = check_domain(name, Path(UCI_FOLDER))
    assert finding.ok, finding.detail


def test_another_spelling_is_no_difference():
    assert compare("1.50,1,+ 02,2,- ?,1,- 4.0,?,+").ok


@pytest.mark.parametrize(
    ("theirs", "where"),
    [
        ("1.6,red,yes 2,blue,no ?,red,no 4,?,yes", "size"),
        ("1.5,red,yes 2,blue,no 3,red,no 4,?,yes", "size"),
        ("1.5,red,yes 2,red,no ?,red,no 4,?,yes", "colour"),
        ("1.5,red,yes 2,blue,no ?,red,no 4,green,yes", "colour"),
        ("1.5,red,yes 2,blue,no ?,red,yes 4,?,yes", "class"),
        ("1.5,red,yes 2,blue,no ?,red,no", "rows"),
    ],
)
def test_one_wrong_value_or_row_is_found(theirs, where):
    finding = compare(theirs)
    assert not finding.ok and where in finding.detail


def test_a_missing_file_is_named(tmp_path):
    finding = check_domain("iris", tmp_path)
    assert not finding.ok and "iris.data" in finding.detail
