"""Picks the build of the vector kernels that suits this CPU. All builds give the same results."""

from importlib import import_module
from types import ModuleType

from c45ens.tree.simd._cpu import has_avx2, has_avx512


def usable_builds() -> list[str]:
    """Fastest first."""
    builds = {"_kernels_avx512": has_avx512(), "_kernels_avx2": has_avx2(), "_kernels": True}
    return [name for name, usable in builds.items() if usable]


def load_kernels(build: str) -> object:
    return import_module(f"c45ens.tree.split.{build}").KERNELS


def load_part(module: str, suffix: str) -> ModuleType:
    """A module of `fast`, as built for the kernels whose name ends in `suffix`."""
    return import_module(f"c45ens.tree.fast.{module}{suffix}")
