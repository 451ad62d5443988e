"""Small generated tables for the tests of the core."""

import numpy as np

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.tree import TreeSettings


def table(X, y, n_levels=None, n_classes=None):
    X = np.asarray(X, dtype=float).reshape(len(y), -1)
    attributes = tuple(
        Attribute(f"a{a}", "nominal", tuple(range(levels))) if levels else Attribute(f"a{a}")
        for a, levels in enumerate(n_levels or [0] * X.shape[1])
    )
    return Dataset(
        Schema(attributes, tuple(range(n_classes or max(y) + 1))), X, np.asarray(y, dtype=np.int32)
    )


def random_problem(seed, n_rows, kinds=(0, 0, 0, 0, 2, 3, 5, 70)):
    """A random (data, weights, settings). Only an odd seed may have unknown values.

    Each attribute's number of levels is drawn from `kinds`, where 0 makes it numeric.
    """
    rng = np.random.default_rng(seed)
    n_classes = int(rng.choice([2, 2, 3, 4, 7]))
    columns, n_levels, signal = [], [], rng.normal(size=n_rows) * rng.choice([0.2, 1])
    for _ in range(rng.integers(1, 7)):
        levels = int(rng.choice(kinds))
        if levels:
            column = rng.integers(levels, size=n_rows).astype(float)
            signal += rng.normal(size=levels)[column.astype(int)]
        else:
            column = rng.normal(size=n_rows).round(rng.choice([0, 1, 2, 12]))
            signal += np.sin(column * rng.uniform(0.5, 3))
        column[rng.random(n_rows) < rng.choice([0, 0.2]) * (seed % 2)] = np.nan
        columns.append(column)
        n_levels.append(levels)
    y = (signal.argsort().argsort() * n_classes) // n_rows
    weights = [
        np.ones(n_rows),
        rng.poisson(1, n_rows).astype(float),
        rng.exponential(1, n_rows),
        np.exp(rng.normal(-2, 3, n_rows)).clip(max=40),
    ][rng.integers(4)]
    weights[0] = 1
    settings = TreeSettings(
        variant=str(rng.choice(["release8", "classic"])),
        criterion=str(rng.choice(["gain_ratio", "gain_ratio", "gain"])),
        min_cases=int(rng.choice([1, 2, 2, 5, 30], p=[0.2, 0.3, 0.3, 0.15, 0.05])),
        confidence=float(rng.choice([0.0005, 0.1, 0.25, 0.9])),
        min_gap=float(rng.choice([0, 0, 0.015])),
    )
    X = np.array(columns).T.copy(order=rng.choice(["C", "F"]))
    return table(X, y, n_levels, n_classes + int(rng.integers(2))), weights, settings


def some_depth(seed):
    """A `max_depth` for one seed in five."""
    return (3, 1, 6, 2, 9, 4)[seed // 5 % 6] if seed % 5 == 4 else None


def assert_equal_trees(one, other):
    for field in ("attribute", "threshold", "n_children", "label", "prediction"):
        np.testing.assert_array_equal(one.nodes[field], other.nodes[field], err_msg=field)
    np.testing.assert_allclose(one.nodes["error"], other.nodes["error"], atol=1e-8)
    np.testing.assert_allclose(one.distributions, other.distributions, atol=1e-8)
