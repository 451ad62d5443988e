import os
import re
import runpy
import sysconfig
from pathlib import Path

import pytest

from c45ens.tree.simd.builds import usable_builds

CPU_INFO = Path("/proc/cpuinfo")


@pytest.mark.skipif(not CPU_INFO.exists(), reason="reads Linux's list of CPU features")
def test_the_builds_are_those_that_the_system_says_will_run():
    flags = set(re.findall(r"avx\w+", CPU_INFO.read_text()))
    needs = {"_avx512": {"avx512f", "avx512dq", "avx512vl", "avx512bw"}, "_avx2": {"avx2"}, "": set()}
    assert usable_builds() == [name for name in needs if needs[name] <= flags]


@pytest.mark.parametrize(
    ("target", "arch_flags", "has_avx"),
    [
        ("linux-x86_64", "", True),
        ("linux-aarch64", "", False),
        ("macosx-11.0-x86_64", "-arch arm64", False),
        ("macosx-11.0-arm64", "-arch x86_64", True),
        ("macosx-11.0-universal2", "-arch arm64 -arch x86_64", False),
    ],
)
def test_vector_flags_follow_the_target(target, arch_flags, has_avx, monkeypatch, tmp_path):
    built = {}
    monkeypatch.setattr("setuptools.setup", built.update)
    monkeypatch.setattr("Cython.Build.cythonize", lambda extensions, **_: extensions)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: target)
    monkeypatch.setitem(os.environ, "ARCHFLAGS", arch_flags)
    monkeypatch.chdir(tmp_path)
    Path("c45ens").mkdir()
    Path("c45ens/_kernels.pyx").touch()
    runpy.run_path(str(Path(__file__).parents[2] / "setup.py"))
    assert any("-mavx2" in module.extra_compile_args for module in built["ext_modules"]) == has_avx
