"""Small generated tables, and short ways to fit on them."""

import numpy as np

from c45ens.datasets.dataset import Dataset
from c45ens.datasets.schema import Attribute, Schema
from c45ens.ensembles import fit, make_learner, to_state
from c45ens.ensembles.task import Task
from c45ens.tree import TreeSettings


def mixed(n=120, n_classes=3, *, unknown=0.08, noise=0.1, seed=0):
    """Three numeric and two nominal attributes, with unknown values and some wrong labels."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(n, 3)).round(2), rng.integers(3, size=n), rng.integers(4, size=n)])
    score = X[:, 0] + 0.7 * X[:, 1] + (X[:, 3] == 1)
    y = np.searchsorted(np.quantile(score, np.arange(1, n_classes) / n_classes), score)
    y = np.where(rng.random(n) < noise, rng.integers(n_classes, size=n), y)
    X[rng.random(X.shape) < unknown] = np.nan
    nominal = Attribute("d", "nominal", tuple("pqr")), Attribute("e", "nominal", tuple("wxyz"))
    schema = Schema((*map(Attribute, "abc"), *nominal), tuple("ABCDEF"[:n_classes]))
    return Dataset(schema, X, y.astype(np.int32))


def numeric(X, y, classes=("a", "b")):
    X = np.asarray(X, dtype=float).reshape(len(y), -1)
    schema = Schema(tuple(Attribute(f"x{i}") for i in range(X.shape[1])), classes)
    return Dataset(schema, X, np.asarray(y, dtype=np.int32))


def fitted(method, data, weights=None, *, size=None, seed=0, prune=True, jobs=1, watch=None, **options):
    weights = np.ones(len(data)) if weights is None else weights
    learner = make_learner(method, options, size=size)
    return fit(learner, data, weights, seed=seed, prune=prune, jobs=jobs, watch=watch)


def task_of(data, weights=None, *, seed=0, **fields):
    return Task(data, np.ones(len(data)) if weights is None else weights, TreeSettings(), seed, **fields)


def constant(label, classes=("a", "b", "c")):
    """A tree of one leaf."""
    return task_of(numeric([0], [label], classes)).tree()


def same_arrays(first, second):
    return first.keys() == second.keys() and all(
        np.array_equal(first[k], second[k], equal_nan=True) for k in first
    )


def same_trees(first, second):
    return len(first) == len(second) and all(
        same_arrays(a.to_arrays(), b.to_arrays()) for a, b in zip(first, second, strict=True)
    )


def same_model(first, second):
    (meta, arrays), (other_meta, other_arrays) = to_state(first), to_state(second)
    return meta == other_meta and same_arrays(arrays, other_arrays)
