"""A tree as plain arrays for a file, and the checks that make such arrays safe for compiled code.

Compiled code checks no bounds, and a file may be damaged or hostile. So every index is checked here, and so
is whatever else the walk relies on: that it ends, and that it never divides by a weight of 0.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.schema import Schema
from c45ens.tree.core._tree import CLASS_WEIGHT, NODE, FlatTree

Array = NDArray[Any]

MAX_WEIGHT = 1e300  # keeps sums of weights finite
SUM_TOLERANCE = 1e-6  # the share by which rounding may have parted a weight from the sum of its parts

# These names and types are the stored format. A node's `first_class` is left out, since it can be derived.
PER_NODE = {
    "attribute": "i4",
    "threshold": "f8",
    "first_child": "i4",
    "n_children": "i4",
    "subset": "i4",
    "label": "i4",
    "prediction": "i4",
    "weight": "f8",
    "error": "f8",
    "n_classes": "i4",
}
STORED = {**PER_NODE, "class_label": "i4", "class_weight": "f8", "subsets": "i4", "costs": "f8"}


def pack(tree: FlatTree) -> dict[str, Array]:
    """The arrays of `STORED`, little-endian on any machine."""
    arrays = {
        **{name: tree.nodes[name] for name in PER_NODE},
        "class_label": tree.class_weights["label"],
        "class_weight": tree.class_weights["weight"],
        "subsets": tree.subsets,
        "costs": np.empty(0) if tree.costs is None else tree.costs,
    }
    return {name: arrays[name].astype(f"<{dtype}") for name, dtype in STORED.items()}


def unpack(arrays: Mapping[str, Array], schema: Schema) -> tuple[Array, Array, Ints, int, Floats | None]:
    """The arguments of `Tree`. Raises `InputError` unless the arrays are a sound tree for `schema`."""
    for name, dtype in STORED.items():
        _require(name in arrays, f"its array {name!r} is missing")
        _require(
            arrays[name].ndim == 1 and arrays[name].dtype.str[1:] == dtype, f"{name!r} has the wrong type"
        )
    nodes = np.zeros(len(arrays["attribute"]), NODE)
    class_weights = np.zeros(len(arrays["class_label"]), CLASS_WEIGHT)
    _require(
        len(nodes) > 0
        and all(len(arrays[name]) == len(nodes) for name in PER_NODE)
        and len(arrays["class_weight"]) == len(class_weights),
        "its arrays differ in length",
    )
    for name in PER_NODE:
        nodes[name] = arrays[name]
    nodes["first_class"] = np.cumsum(nodes["n_classes"]) - nodes["n_classes"]
    class_weights["label"] = arrays["class_label"]
    class_weights["weight"] = arrays["class_weight"]
    costs = arrays["costs"]
    _require(
        len(costs) == 0 or (len(costs) == len(schema.classes) == 2 and _is_weight(costs) & (costs > 0)),
        "its costs are not two positive numbers",
    )
    _check_shape(nodes)
    _check_tests(nodes, arrays["subsets"], schema)
    _check_weights(nodes, class_weights, len(schema.classes))
    return nodes, class_weights, arrays["subsets"].copy(), len(schema.classes), costs if len(costs) else None


def _require(condition: object, fault: str) -> None:
    """Raise unless `condition` is true or, if it is an array, all its items are."""
    if not (condition.all() if isinstance(condition, np.ndarray) else condition):
        raise InputError(f"a tree is damaged: {fault}")


def _is_weight(values: Array) -> Array:
    return (values >= 0) & (values < MAX_WEIGHT)


def _check_shape(nodes: Array) -> None:
    """The nodes must form one tree in breadth-first order, with each child after its parent."""
    counts = nodes["n_children"].astype(np.int64)
    _require(np.where(nodes["attribute"] == -1, counts == 0, counts > 0), "a node's branches are miscounted")
    first = np.where(counts > 0, 1 + np.cumsum(counts) - counts, 0)
    _require(counts.sum() == len(nodes) - 1, "a child index is out of range")
    _require(
        (nodes["first_child"] == first) & ((counts == 0) | (first > np.arange(len(nodes)))),
        "a child index is out of range",
    )


def _check_tests(nodes: Array, subsets: Array, schema: Schema) -> None:
    """Each test must be of a kind that its attribute allows."""
    tests = nodes[nodes["attribute"] != -1]
    _require(
        (tests["attribute"] >= 0) & (tests["attribute"] < len(schema.attributes)),
        "an attribute index is out of range",
    )
    n_levels = schema.n_levels[tests["attribute"]]
    has_entry = tests["subset"] != -1
    is_numeric_test = np.isfinite(tests["threshold"]) & (tests["n_children"] == 2) & ~has_entry
    is_nominal_test = np.isnan(tests["threshold"]) & (has_entry | (tests["n_children"] == n_levels))
    _require(np.where(n_levels == 0, is_numeric_test, is_nominal_test), "a test does not fit its attribute")
    _check_entries(nodes, tests[has_entry], n_levels[has_entry], subsets)


def _check_entries(nodes: Array, tests: Array, n_levels: Array, subsets: Array) -> None:
    """Check the entries of `tests` in `subsets`, whose form `branch_of` in core/_common.pxd describes.

    After its head, a subset test's entry has a branch for each level, and a sparse test's has a level for
    each branch but the last.
    """
    starts = tests["subset"].astype(np.int64)
    _require((starts >= 0) & (starts < len(subsets)), "a subset is out of range")
    sparse = subsets[starts] == -n_levels
    sizes = np.where(sparse, tests["n_children"] - 1, n_levels).astype(np.int64)
    _require(sizes.sum() <= len(subsets), "its subsets overlap")
    _require(
        (sparse | (subsets[starts] == n_levels)) & (starts + sizes < len(subsets)), "a subset is out of range"
    )

    # All the items of all the entries, each with its test and its position in the entry.
    test_of = np.repeat(np.arange(len(tests)), sizes)
    positions = np.arange(len(test_of)) - (np.cumsum(sizes) - sizes)[test_of]
    indices = starts[test_of] + 1 + positions
    items, is_level = subsets[indices], sparse[test_of]
    _require(
        is_level | ((items >= -1) & (items < tests["n_children"][test_of])),
        "a subset's branch is out of range",
    )
    ascending = items > np.where(positions > 0, subsets[indices - 1], -1)
    _require(
        ~is_level | (ascending & (items < n_levels[test_of])), "a test's levels are out of order or range"
    )

    # A sparse test's last child stands for all its other levels.
    shared = nodes[(tests["first_child"] + tests["n_children"] - 1)[sparse]]
    _require((shared["weight"] == 0) & (shared["n_children"] == 0), "an implied leaf is not empty")


def _check_weights(nodes: Array, class_weights: Array, n_classes: int) -> None:
    """Classes must exist, and a node's weight must be the sum both of its classes' and of its branches'."""
    for labels in (nodes["label"], nodes["prediction"], class_weights["label"]):
        _require((labels >= 0) & (labels < n_classes), "a class index is out of range")
    counts, weights = nodes["n_classes"], nodes["weight"]
    _require(counts.min() >= 0 and counts.sum() == len(class_weights), "its class weights are miscounted")
    _require(_is_weight(class_weights["weight"]) & (class_weights["weight"] > 0), "a weight is not positive")
    _require(_is_weight(weights) & np.isfinite(nodes["error"]), "a weight or error is out of range")
    indices, is_test = np.arange(len(nodes)), nodes["n_children"] > 0
    by_class = np.bincount(np.repeat(indices, counts), class_weights["weight"], len(nodes))
    by_branch = np.bincount(np.repeat(indices, nodes["n_children"]), weights[1:], len(nodes))
    _require(abs(by_class - weights) <= SUM_TOLERANCE * weights, "a node's class weights do not add up")
    _require(
        ~is_test | ((weights > 0) & (abs(by_branch - weights) <= SUM_TOLERANCE * weights)),
        "a node's branches do not add up",
    )
