"""Trees against those of the original program, if C45ENS_REFERENCE names their folder."""

import gzip
import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from c45ens.datasets.loading import load_dataset
from c45ens.tree import TreeSettings, grow_variants

FOLDER = os.environ.get("C45ENS_REFERENCE")
RUNS = sorted(Path(FOLDER).glob("*/*.json.gz")) if FOLDER else []

pytestmark = pytest.mark.skipif(not FOLDER, reason="C45ENS_REFERENCE is not set")


@cache
def dataset(folder):
    return load_dataset(folder / f"{folder.name}.names")


def assert_same_tree(tree, expected_root, schema):
    distributions = tree.distributions
    pending = [(0, expected_root, "root")]
    while pending:
        index, expected, path = pending.pop()
        node = tree.nodes[index]
        assert node["attribute"] == expected.get("attribute_index", -1), path
        assert schema.classes[node["label"]] == expected["class"], path
        assert abs(node["weight"] - expected["cases"]) < 1e-6, path
        assert abs(node["error"] - expected["errors"]) < 1e-6, path
        if node["attribute"] < 0:
            weights = [expected["distribution"].get(label, 0) for label in schema.classes]
            assert np.abs(distributions[index] - weights).max() < 1e-6, path
            continue
        if "threshold" in expected:
            assert node["threshold"] == expected["threshold"], path
        else:
            levels = schema.attributes[node["attribute"]].levels
            groups = [[levels[level] for level in group] for group in tree.branch_levels(index)]
            assert groups == (expected.get("subsets") or [[value] for value in expected["values"]]), path
        children = tree.children(index)
        assert len(children) == len(expected["children"]), path
        for branch, child in enumerate(expected["children"]):
            pending.append((children[branch], child, f"{path}/{branch}"))


def test_all_runs_are_there():
    assert len(RUNS) == 138


@pytest.mark.parametrize("run", RUNS, ids=lambda path: f"{path.parent.name}-{path.name.split('.')[0]}")
def test_matches_node_for_node(run):
    reference = json.loads(gzip.decompress(run.read_bytes()))
    expected = reference if reference["tie_tolerant"]["identical"] else reference["tie_tolerant"]
    data, n_train = dataset(run.parent), reference["n_train"]
    options = reference["settings"]
    weights = np.zeros(len(data))
    uneven = (1 + 7 * np.arange(n_train) % 11) ** 2
    weights[:n_train] = uneven * n_train / uneven.sum() if "weighted" in run.name else 1
    del options["weights"]
    settings = TreeSettings(**options, min_gap=1e-5)

    trees = grow_variants(data, weights, settings, [False, True])
    for name, tree in zip(["unpruned", "pruned"], trees, strict=True):
        assert_same_tree(tree, expected[name]["tree"], data.schema)
        predictions = tree.predict(data.X)
        assert tree.node_count == expected[name]["size"]
        assert predictions[n_train:].tolist() == expected[name]["test_predictions"]
        assert (predictions != data.y)[:n_train].sum() == expected[name]["train_errors"]
