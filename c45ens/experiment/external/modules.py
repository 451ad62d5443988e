"""Code that a config names or holds: importing it, and telling one version of it from another."""

import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import cache, partial
from importlib import import_module, invalidate_caches, metadata, reload
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from c45ens.common.errors import InputError
from c45ens.common.wording import suggestion
from c45ens.experiment.design import digest

_LOADED: dict[
    str, tuple[object, str]
] = {}  # by module: its spec, which a reload renews, and its file's digest


def not_a_method(name: str) -> InputError:
    fix = "Name one, such as sklearn.ensemble.RandomForestClassifier."
    return InputError(f"{name!r} is not a classifier class or a `Method`.", fix)


def find_object(name: str, beside: Path | None = None) -> Any:
    """What an import path names. With `beside`, that folder comes first, and edits are read in."""
    module_name, _, attribute = name.rpartition(".")
    parts = name.split(".")
    # Some modules act when imported. The standard library and packages' programs hold no classifier.
    if (
        not all(map(str.isidentifier, parts))
        or parts[0] in sys.stdlib_module_names
        or "__main__" in parts[1:]
    ):
        raise not_a_method(name)
    try:
        module = import_module(module_name) if beside is None else _current(module_name, beside.resolve())
    except (Exception, SystemExit) as error:
        fix = "Install it, or put it beside the config or on PYTHONPATH."
        raise InputError(f"cannot import {module_name!r} ({error}).", fix) from error
    if not hasattr(module, attribute):
        names = [key for key in dir(module) if not key.startswith("_")]
        raise InputError(f"{module_name} has no {attribute!r}.", suggestion(attribute, names))
    return getattr(module, attribute)


def _current(name: str, folder: Path) -> ModuleType:
    if _file_in(folder, name):
        sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
        invalidate_caches()
        for known in {name, name.partition(".")[0], *_LOADED} & sys.modules.keys():
            file = _file_in(folder, known)
            if file and _is_own(known) and known != "__main__" and _file_of(known) != file.resolve():
                del sys.modules[known]  # its namesake beside another config
    edited = [known for known in reversed(_LOADED) if known != "__main__" and _is_edited(known)]
    for known in edited:
        with suppress(OSError, AttributeError):  # Python dates its cache only to the second
            Path(vars(sys.modules[known])["__cached__"]).unlink()
        reload(sys.modules[known])
    module = import_module(name)
    return reload(module) if edited and name != "__main__" and _is_own(name) else module


def _file_in(folder: Path, module: str) -> Path | None:
    stem = folder.joinpath(*module.split("."))
    return next((file for file in (stem / "__init__.py", Path(f"{stem}.py")) if file.is_file()), None)


def _file_of(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).resolve() if file and Path(file).is_file() else None


def _is_own(module: str) -> bool:
    """Whether it is the user's, and so may change with no new version."""
    package, file = module.partition(".")[0], _file_of(module)
    if package == "c45ens" or package in sys.stdlib_module_names:
        return False
    return package == "__main__" or not file or not {"site-packages", "dist-packages"} & set(file.parts)


def _file_digest(module: str) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if (file := _file_of(module)) else ""


def _loaded_digest(module: str) -> str:
    """Of the file as it was loaded: an edit that is not running yet must not name the old code's cells."""
    if not _is_own(module):
        return _file_digest(module)
    spec = getattr(sys.modules.get(module), "__spec__", None)
    if module not in _LOADED or _LOADED[module][0] is not spec:
        _LOADED[module] = spec, _file_digest(module)
    return _LOADED[module][1]


def _is_edited(module: str) -> bool:
    return _file_digest(module) not in ("", _loaded_digest(module))


@cache
def _installed_version(package: str) -> str:
    distributions = metadata.packages_distributions().get(package, [])
    return ", ".join(map(metadata.version, distributions)) or "unversioned"


def library_version(module: str) -> str:
    package = module.partition(".")[0]
    return str(getattr(sys.modules.get(package), "__version__", None) or _installed_version(package))


def fingerprint(value: object) -> str:
    """A digest of a value, with the code that it uses: a library's by version, the user's by source."""
    return digest(_Describer().describe(value))[:12]


class _Describer:
    def __init__(self) -> None:
        self.seen: dict[int, tuple[int, object]] = {}  # holding each, so that its id stays its own

    def describe(self, value: Any) -> Any:
        """In JSON's types, with nothing that differs from one process to the next."""
        if value is None or isinstance(value, str | bytes | int | float | np.generic):
            return repr(value)
        if isinstance(value, Set):
            return sorted(digest(_Describer().describe(item)) for item in value)
        if isinstance(value, tuple):
            return [self.describe(item) for item in value]
        if id(value) in self.seen:
            return self.seen[id(value)][0]
        self.seen[id(value)] = len(self.seen), value
        return [type(value).__name__, *map(self.describe, self._parts(value))]

    def _parts(self, value: Any) -> Iterator[Any]:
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
            if _is_own(value.__name__):
                yield from (item for item in vars(value).values() if _is_code(item))
        elif isinstance(value, FunctionType):
            yield from _function_parts(value)
        elif inspect.isclass(value):
            yield from (value.__qualname__, *_origin(value.__module__))
            if _is_own(value.__module__):
                yield value.__bases__
                yield from (item for item in vars(value).items() if _is_member(*item))
        elif isinstance(value, property):
            yield value.fget
        elif hasattr(value, "__wrapped__"):  # a static method, or a function behind a cache
            yield value.__wrapped__
        elif hasattr(value, "get_params"):
            yield from (type(value), getattr(value, "_sklearn_output_config", None), parameters_of(value))
        else:
            yield type(value)
            with suppress(TypeError):  # a lock or an open file has no value
                reduced = value.__reduce_ex__(4)
                parts = [reduced] if isinstance(reduced, str) else reduced
                yield from (list(part) if isinstance(part, Iterator) else part for part in parts)


def parameters_of(estimator: Any) -> dict[str, Any]:
    """Its own, without those of the estimators within it."""
    shallow = {"deep": False} if "deep" in inspect.signature(estimator.get_params).parameters else {}
    return dict(sorted(estimator.get_params(**shallow).items()))


def _origin(module: str) -> tuple[str, ...]:
    if module.partition(".")[0] in sys.stdlib_module_names:
        return (module,)
    return module, library_version(module), _loaded_digest(module)


def _is_code(value: object) -> bool:
    return isinstance(value, FunctionType | ModuleType | partial | type) or (
        callable(value) and hasattr(value, "__wrapped__")
    )


def _is_member(name: str, value: object) -> bool:
    """A class's code and constants, without what Python and libraries keep there."""
    is_constant = isinstance(value, str | int | float | tuple) and not name.startswith("__")
    return is_constant or _is_code(value) or isinstance(value, property | classmethod)


def _function_parts(function: FunctionType) -> Iterator[Any]:
    module = function.__globals__.get("__name__", "__main__")
    yield from (function.__qualname__, *_origin(module))
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            yield cell.cell_contents
    if _is_own(module):
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        # A module's data is in its file. A script's or notebook's may be set as it runs.
        is_live = module == "__main__" or not _file_of(module)
        used = (function.__globals__.get(name) for name in _names(function.__code__))
        yield from (value for value in used if is_live or _is_code(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
