"""Picks the build of the vector code that suits this CPU. All builds give the same results."""

from importlib import import_module
from types import ModuleType

from c45ens.tree.simd._cpu import has_avx2, has_avx512


def usable_builds() -> list[str]:
    """The suffixes of the builds that this CPU can run, fastest first. The portable build has none."""
    builds = {"_avx512": has_avx512(), "_avx2": has_avx2(), "": True}
    return [suffix for suffix, usable in builds.items() if usable]


def load_build(module: str, suffix: str) -> ModuleType:
    """One build of a module that setup.py compiles once per instruction set."""
    return import_module(module + suffix)
