"""Compiles the Cython modules, and maps data/ and configs/ into the package."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

extensions = [
    Extension(".".join(path.with_suffix("").parts), [str(path)], extra_compile_args=["-O3", "-g0"])
    for path in sorted(Path("c45ens").rglob("*.pyx"))
]
directives = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
}

setup(
    packages=find_packages(include=["c45ens*"]),
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=directives),
)
