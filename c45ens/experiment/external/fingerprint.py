"""Telling one version of a user's code from another, so that no cell outlives the code that made it.

A pickle would not do: it names a function without its code, and its bytes differ between processes. So the
value is walked here, through all that it refers to, and described in JSON's types.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from c45ens.experiment.external.modules import file_of, is_users, library_version, loaded_digest
from c45ens.experiment.hashing import digest


def fingerprint(value: object) -> str:
    """A digest of a value, with the code that it uses.

    A library's class or function counts by its name, the library's version and its module's file. A user's
    also counts by its bytecode and by the code that it refers to.
    """
    return digest(_Describer().describe(value))[:12]


class _Describer:
    def __init__(self) -> None:
        # By id, each object's number, which stands for it when it is met again, as in a cycle. The object is
        # held too, so that no other gets its id.
        self.seen: dict[int, tuple[int, object]] = {}

    def describe(self, value: Any) -> Any:
        """The value in JSON's types, with nothing that differs from one process to the next."""
        if value is None or isinstance(value, str | bytes | int | float | np.generic):
            return repr(value)
        if isinstance(value, Set):  # its order varies, so each item is described on its own
            return sorted(digest(_Describer().describe(item)) for item in value)
        if isinstance(value, tuple):
            return [self.describe(item) for item in value]
        if id(value) in self.seen:
            return self.seen[id(value)][0]
        self.seen[id(value)] = len(self.seen), value
        return [type(value).__name__, *map(self.describe, _parts(value))]


def _parts(value: Any) -> Iterator[Any]:
    """All that decides how an object behaves."""
    if isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, list):
        yield from value
    elif isinstance(value, np.ndarray):
        content = value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).digest()
        yield from (value.dtype.str, value.shape, content)
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, ModuleType):
        yield from _origin(value.__name__)
        if is_users(value.__name__):
            yield from (item for item in vars(value).values() if _is_code(item))
    elif isinstance(value, FunctionType):
        yield from _function_parts(value)
    elif inspect.isclass(value):
        yield from (value.__qualname__, *_origin(value.__module__))
        if is_users(value.__module__):
            yield value.__bases__
            yield from (item for item in vars(value).items() if _is_member(*item))
    elif isinstance(value, property):
        yield value.fget
    elif hasattr(value, "__wrapped__"):  # a static method, or a function behind a cache
        yield value.__wrapped__
    elif hasattr(value, "get_params"):  # an estimator counts by its parameters, not by what it has learnt
        yield from (type(value), getattr(value, "_sklearn_output_config", None), parameters_of(value))
    else:  # anything else counts by what pickle would keep of it
        yield type(value)
        with suppress(TypeError):  # a lock or an open file has no value
            reduced = value.__reduce_ex__(4)
            parts = [reduced] if isinstance(reduced, str) else reduced
            yield from (list(part) if isinstance(part, Iterator) else part for part in parts)


def parameters_of(estimator: Any) -> dict[str, Any]:
    """An estimator's own parameters, without those of the estimators within it."""
    shallow = {"deep": False} if "deep" in inspect.signature(estimator.get_params).parameters else {}
    return dict(sorted(estimator.get_params(**shallow).items()))


def _origin(module: str) -> tuple[str, ...]:
    """A module's name and, unless it comes with Python, its version."""
    if module.partition(".")[0] in sys.stdlib_module_names:
        return (module,)
    return module, library_version(module), loaded_digest(module)


def _is_code(value: object) -> bool:
    is_wrapper = callable(value) and hasattr(value, "__wrapped__")
    return is_wrapper or isinstance(value, FunctionType | ModuleType | partial | type)


def _is_member(name: str, value: object) -> bool:
    """Whether it is among a class's code and constants, and not what Python or a library keeps there."""
    is_constant = isinstance(value, str | int | float | tuple) and not name.startswith("__")
    return is_constant or _is_code(value) or isinstance(value, property | classmethod)


def _function_parts(function: FunctionType) -> Iterator[Any]:
    module = function.__globals__.get("__name__", "__main__")
    yield from (function.__qualname__, *_origin(module))
    for variable in function.__closure__ or ():
        with suppress(ValueError):  # it has no value yet
            yield variable.cell_contents
    if is_users(module):
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        # A module's data is covered by its file. A script's or a notebook's may be set as it runs.
        is_live = module == "__main__" or not file_of(module)
        used = (function.__globals__.get(name) for name in _names(function.__code__))
        yield from (value for value in used if is_live or _is_code(value))


def _names(code: CodeType) -> Iterator[str]:
    """The names that some code looks up, with those of the functions defined within it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
