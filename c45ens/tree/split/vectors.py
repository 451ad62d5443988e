"""Picks the build of the vector kernels that suits this CPU. All builds give the same results."""

from importlib import import_module
from importlib.util import find_spec

from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found, unused-ignore]

# Fastest first, each with the CPU features that setup.py compiles it for.
BUILDS = {
    "_kernels_avx512": ("AVX512F", "AVX512DQ", "AVX512VL", "AVX512BW"),
    "_kernels_avx2": ("AVX2",),
    "_kernels": (),
}


def usable_builds() -> list[str]:
    return [
        name
        for name, needs in BUILDS.items()
        if all(map(__cpu_features__.get, needs)) and find_spec(f"c45ens.tree.split.{name}")
    ]


def load_kernels(build: str) -> object:
    return import_module(f"c45ens.tree.split.{build}").KERNELS
