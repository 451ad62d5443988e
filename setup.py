"""Compiles the Cython modules, and maps data/ and configs/ into the package."""

import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

SANITIZE = bool(os.environ.get("C45ENS_SANITIZE"))

# No fused multiply-add, so that every CPU rounds alike. The other two change no result; they let
# comparisons and square roots vectorise.
COMPILE = ["-O3", "-g0", "-ffp-contract=off", "-fno-trapping-math", "-fno-math-errno"]
LINK = []
if SANITIZE:
    COMPILE = ["-Og", "-g1", "-ffp-contract=off", "-fsanitize=address", "-fno-omit-frame-pointer"]
    LINK = ["-fsanitize=address"]

# Further builds of the VECTORISED modules; c45ens/tree/simd/builds.py picks one at run time.
AVX2 = ["-mavx2", "-mfma", "-mbmi", "-mbmi2"]
VECTOR_BUILDS = {
    "avx2": AVX2,
    "avx512": [*AVX2, "-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw", "-mprefer-vector-width=512"],
}
VECTORISED = {"_kernels", "_scorer", "_screen", "_bitset", "_booster"}
# Their loops are fast only once constant arguments are inlined.
INLINED = ("c45ens.tree.simd", "c45ens.tree.fast", "c45ens.tree.core._partitioner", "c45ens.ensembles.robust")

# The target, which in a cross-build is not this machine. macOS names its targets in ARCHFLAGS.
targets = os.environ.get("ARCHFLAGS", "").split()[1::2] or sysconfig.get_platform().split("-")[-1:]
FOR_X86 = targets == ["x86_64"]
CPU_TEST = f"-DC45ENS_CPU_SUPPORTS(feature)={'__builtin_cpu_supports(feature)' if FOR_X86 else 0}"


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    if name.startswith(INLINED):
        flags = [*flags, "-DCYTHON_INLINE=inline __attribute__((always_inline))"]
    flags = [*COMPILE, *flags, f"-DC45ENS_SANITIZE={SANITIZE:d}"]
    return Extension(name, [str(source)], extra_compile_args=flags, extra_link_args=LINK)


def vector_build(path: Path, name: str, flags: list[str]) -> Extension:
    source, text = Path(f"build/{path.stem}_{name}.pyx"), f'include "{path.as_posix()}"\n'
    if not source.exists() or source.read_text() != text:
        source.parent.mkdir(exist_ok=True)
        source.write_text(text)
    return extension(".".join([*path.parent.parts, source.stem]), source, flags)


sources = sorted(Path("c45ens").rglob("*.pyx"))
extensions = [
    extension(".".join(path.with_suffix("").parts), path, [CPU_TEST] if path.stem == "_cpu" else [])
    for path in sources
]
if FOR_X86:
    extensions += [
        vector_build(path, name, flags)
        for path in sources
        if path.stem in VECTORISED
        for name, flags in VECTOR_BUILDS.items()
    ]

directives = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "initializedcheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "show_performance_hints": not SANITIZE,
}

setup(
    packages=[*find_packages(include=["c45ens*"]), "c45ens.data", "c45ens.configs"],
    package_dir={"c45ens.data": "data", "c45ens.configs": "configs"},
    package_data={
        "": [
            "py.typed",
            "*.pyi",
            "*.toml",
            "*.csv",
            "*.html",
            "*.j2",
            "*.css",
            "*.yaml",
            "*.json",
            "*.gz",
            "*.md",
        ]
    },
    include_package_data=False,
    ext_modules=cythonize(extensions, build_dir="build", include_path=["."], compiler_directives=directives),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
