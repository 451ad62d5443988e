"""Entries that stand for many domains or methods."""

from pathlib import Path

import pytest

from c45ens.common.errors import InputError
from c45ens.datasets.domains.catalogue import DOMAINS
from c45ens.experiment.config.document import Document
from c45ens.experiment.config.domain_entries import read_domains
from c45ens.experiment.config.plan import load_plan
from c45ens.experiment.spelling import config_text
from tests.experiment.support import write, write_data


def design(text):
    return load_plan(write("study.yaml", text)).design


def test_all_is_the_papers_domains():
    assert list(read_domains(Document({}, ""), "all", (0,), ("uniform",), Path(), None)) == list(DOMAINS)


def test_a_glob_gives_each_file_a_label():
    for name in ("data/b.csv", "data/a.csv", "data/old/a.csv", "odd[1].csv"):
        write_data(name)
    assert list(design("domain: ['data/*.csv', 'odd[1].csv']").domains) == ["a", "b", "odd[1]"]
    assert list(design("domain: {path: data/**/a.csv, label: x}").domains) == ["x-a.csv", "x-old/a.csv"]
    with pytest.raises(InputError, match=r"line 1: domain: no file matches 'data/\*\.arff'"):
        design("domain: data/*.arff")


def test_lists_of_options_and_tree_settings_form_a_grid():
    found = design("""
        domain: iris
        tree: {confidence: [0.1, 0.25]}
        method:
          - majority
          - c45
          - {name: randomization, label: top, pool: [2, 5], tree: {confidence: 0.5, subsets: [true]}}
          - {name: stacking, bases: [c45, bagging], tree: {confidence: 0.5}}
          - {name: sklearn.neural_network.MLPClassifier, label: net,
             hidden_layer_sizes: [4, 2], alpha: [1, 2]}
    """)
    assert list(found.methods) == [
        *("majority", "c45-confidence=0.1", "c45-confidence=0.25", "top-pool=2", "top-pool=5", "stacking"),
        *("net-alpha=1", "net-alpha=2"),
    ]
    top = found.methods["top-pool=5"].settings
    assert (top.options["pool"], top.tree.confidence, top.tree.subsets) == (5, 0.5, True)
    assert found.methods["net-alpha=2"].settings.params == {"alpha": 2, "hidden_layer_sizes": [4, 2]}
    alone = design("domain: iris\nmethod: c45").methods["c45"]
    assert found.methods["c45-confidence=0.25"] == alone
    assert design(config_text(found)) == found


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tree: {confidence: [0.1, 7]}", "line 2: tree.confidence: should be less than"),
        ("tree: {confidence: []}", "the list is empty"),
        ("method: {name: randomization, pool: [1, 0]}", "line 2: method.pool: should be greater"),
        (f"tree: {{min_cases: {list(range(99))}, min_gap: {list(range(99))}}}", "methods is past the limit"),
        ("method: {name: sklearn.svm.SVC, input: table}", "line 2: method.input: should be 'frame'"),
        ("noise_kind: pairs", "line 2: noise_kind: there is no kind of noise 'pairs'"),
    ],
)
def test_a_mistake_in_a_grid_is_named_once(line, expected):
    with pytest.raises(InputError) as caught:
        design(f"domain: iris\n{line}")
    assert str(caught.value).count(expected) == 1
