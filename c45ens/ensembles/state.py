"""A classifier as JSON and a few plain arrays, and back, with no pickle.

All the arrays of one dtype are joined end to end, so that a file has only a few, however many trees it holds.
In the JSON, each stands as {"array": [dtype, *shape]}. No offsets are stored: writing and reading both visit
the keys in sorted order, so each array starts where the last one ended.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from c45ens.common.arrays import Floats, Ints
from c45ens.common.errors import InputError
from c45ens.datasets.schema import Schema
from c45ens.ensembles.classifier import Classifier, State
from c45ens.tree import Tree

Array = np.ndarray[Any, Any]


@cache
def _name_of(dtype: np.dtype[Any]) -> str:
    return dtype.name  # NumPy works it out afresh each time, which would double the cost of saving


def to_state(classifier: Classifier) -> tuple[dict[str, Any], dict[str, Array]]:
    """The JSON, which includes the record, and the joined arrays by the name of their dtype."""
    pools: dict[str, list[Array]] = {}

    def pack(value: Any) -> Any:
        if isinstance(value, Classifier):
            return pack({"kind": value.kind, **value.state()})
        if isinstance(value, Tree):
            return pack(value.to_arrays())
        if isinstance(value, np.ndarray):
            pools.setdefault(name := _name_of(value.dtype), []).append(value.ravel())
            return {"array": [name, *value.shape]}
        if isinstance(value, dict):
            return {key: pack(value[key]) for key in sorted(value)}
        return [pack(item) for item in value] if isinstance(value, list | tuple) else value

    meta = {"classifier": pack(classifier), "record": classifier.record}
    return meta, {name: np.concatenate(parts) for name, parts in pools.items()}


def from_state(meta: Mapping[str, Any], arrays: Mapping[str, Array], schema: Schema) -> Classifier:
    """The inverse of `to_state`. Everything is checked before compiled code can see it."""
    unread: dict[str, Array] = {}  # the rest of each joined array

    def take(name: str, *shape: int) -> Array:
        if (pool := unread.get(name)) is None:
            pool = arrays[name]
            require(
                pool.ndim == 1 and pool.dtype.name == name and pool.dtype.kind in "biuf", "an array's type"
            )
        require(all(type(length) is int and 0 <= length < 2**40 for length in shape), "an array's shape")
        size = math.prod(shape)
        unread[name] = pool[size:]
        return pool[:size].reshape(shape).copy()

    def unpack(value: Any) -> Any:
        if isinstance(value, dict) and "array" in value:
            return take(*value["array"])
        if isinstance(value, dict):
            return {key: unpack(value[key]) for key in sorted(value)}
        return [unpack(item) for item in value] if isinstance(value, list) else value

    try:
        classifier = restore(unpack(meta["classifier"]), schema)
        require(not any(len(rest) for rest in unread.values()), "an array's length")
        require(isinstance(meta["record"], dict), "the training record")
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"its classifier cannot be read: {type(error).__name__}: {error}") from error
    classifier.record = meta["record"]
    return classifier


def restore(state: State, schema: Schema) -> Classifier:
    """A classifier of whichever kind its state names. One that holds others calls this for each."""
    if state["kind"] not in Classifier.KINDS:
        raise InputError(
            f"The stored classifier is of an unknown kind, {state['kind']!r}.", "Upgrade c45ens."
        )
    return Classifier.KINDS[state["kind"]].restore(state, schema)


def require(sound: bool | np.bool_, what: str) -> None:
    """For `Classifier.restore`: refuse a stored value, which the message calls `what`, unless it is sound."""
    if not sound:
        raise InputError(f"{what} cannot be right.")


def stored_integers(
    state: State, key: str, size: int | None = None, *, low: int = 0, high: int = 2**31
) -> Ints:
    """`state[key]`, if it is a list of integers within these bounds, and of this size if one is given."""
    values: Ints = state[key]
    require(isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.ndim == 1, repr(key))
    require(size in (None, len(values)) and ((values >= low) & (values <= high)).all(), repr(key))
    return values


def stored_floats(state: State, key: str, *shape: int, low: float = -1e100, high: float = 1e100) -> Floats:
    """`state[key]`, if it is a float64 array of this shape. The default bounds keep every sum finite."""
    values: Floats = state[key]
    require(
        isinstance(values, np.ndarray) and values.dtype == np.float64 and values.shape == shape, repr(key)
    )
    require(((values >= low) & (values <= high)).all(), repr(key))
    return values
