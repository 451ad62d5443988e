"""Importing the code that a config names, as it was last edited, and knowing which version is loaded."""

import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches, metadata, reload
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from c45ens.common.errors import InputError
from c45ens.common.wording import suggestion


class _Loaded(NamedTuple):
    spec: object  # the module's `__spec__`, which each import or reload makes anew
    digest: str  # of its file, when that spec was first seen


_LOADED: dict[str, _Loaded] = {}  # the user's modules that have been fingerprinted, by name


def not_a_method(path: str) -> InputError:
    fix = "Name one, such as sklearn.ensemble.RandomForestClassifier."
    return InputError(f"{path!r} is not a classifier class or a `Method`.", fix)


def find_object(path: str, beside: Path | None = None) -> Any:
    """What an import path names. With `beside`, that folder is searched first, and edits are read in."""
    module_name, _, attribute = path.rpartition(".")
    parts = path.split(".")
    # Some modules act when imported. The standard library and packages' programs hold no classifier.
    if (
        not all(map(str.isidentifier, parts))
        or parts[0] in sys.stdlib_module_names
        or "__main__" in parts[1:]
    ):
        raise not_a_method(path)
    try:
        module = (
            import_module(module_name) if beside is None else _import_latest(module_name, beside.resolve())
        )
    except (Exception, SystemExit) as error:
        fix = "Install it, or put it beside the config or on PYTHONPATH."
        raise InputError(f"cannot import {module_name!r} ({error}).", fix) from error
    if not hasattr(module, attribute):
        names = [key for key in dir(module) if not key.startswith("_")]
        raise InputError(f"{module_name} has no {attribute!r}.", suggestion(attribute, names))
    return getattr(module, attribute)


def _import_latest(name: str, folder: Path) -> ModuleType:
    """Import a module as its file is now. In a notebook, an earlier run may have loaded another version."""
    if _file_in(folder, name):
        _prefer_folder(folder, name)
    edited = [known for known in reversed(_LOADED) if known != "__main__" and _is_edited(known)]
    for known in edited:
        with suppress(OSError, AttributeError):  # Python dates its bytecode cache only to the second
            Path(vars(sys.modules[known])["__cached__"]).unlink()
        reload(sys.modules[known])
    module = import_module(name)
    if edited and name != "__main__" and is_users(name):
        return reload(module)  # it may hold what it imported from an edited one
    return module


def _prefer_folder(folder: Path, name: str) -> None:
    """Put `folder` first on the path, and forget its modules' namesakes from beside another config."""
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    invalidate_caches()
    for known in {name, name.partition(".")[0], *_LOADED} & sys.modules.keys():
        file = _file_in(folder, known)
        if file and is_users(known) and known != "__main__" and file_of(known) != file.resolve():
            del sys.modules[known]


def _file_in(folder: Path, module: str) -> Path | None:
    stem = folder.joinpath(*module.split("."))
    return next((file for file in (stem / "__init__.py", Path(f"{stem}.py")) if file.is_file()), None)


def file_of(module: str) -> Path | None:
    """The file from which a module was loaded, if it is loaded and the file exists."""
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).resolve() if file and Path(file).is_file() else None


def is_users(module: str) -> bool:
    """Whether a module is the user's own and not an installed library's, and so may change at any time."""
    package, file = module.partition(".")[0], file_of(module)
    if package == "c45ens" or package in sys.stdlib_module_names:
        return False
    return package == "__main__" or not file or not {"site-packages", "dist-packages"} & set(file.parts)


def _file_digest(module: str) -> str:
    file = file_of(module)
    return hashlib.sha256(file.read_bytes()).hexdigest() if file else ""


def loaded_digest(module: str) -> str:
    """A digest of a module's file as it was loaded: an edit that is not running yet must not name cells."""
    if not is_users(module):
        return _file_digest(module)
    spec = getattr(sys.modules.get(module), "__spec__", None)
    if module not in _LOADED or _LOADED[module].spec is not spec:
        _LOADED[module] = _Loaded(spec, _file_digest(module))
    return _LOADED[module].digest


def _is_edited(module: str) -> bool:
    return _file_digest(module) not in ("", loaded_digest(module))


def library_version(module: str) -> str:
    """The version of the package that a loaded module belongs to, or "unversioned"."""
    package = module.partition(".")[0]
    return str(getattr(sys.modules.get(package), "__version__", None) or _installed_version(package))


@cache
def _installed_version(package: str) -> str:
    distributions = metadata.packages_distributions().get(package, [])
    return ", ".join(map(metadata.version, distributions)) or "unversioned"
