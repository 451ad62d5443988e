#!/usr/bin/env bash
# Builds a copy of the package with AddressSanitizer and bounds checks, and runs on it the tests that reach
# compiled code, the fuzzing of the parsers and of the model loader among them. Needs GCC.
# Usage: scripts/sanitize.sh PYTHON [pytest arguments, in place of those tests]
set -euo pipefail
python=$(realpath --no-symlinks "$1")
shift
[ $# -gt 0 ] || set -- tests/tree tests/datasets tests/ensembles tests/models tests/inspection tests/estimators
copy=$(mktemp -d)
trap 'LD_PRELOAD= rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$copy"
cd "$copy"
C45ENS_SANITIZE=1 "$python" setup.py --quiet build_ext --inplace > /dev/null

# libstdc++ must be loaded as early, or libraries that throw C++ exceptions stop the sanitizer.
export LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc PYTHONPATH="$copy"
# An editable install must not stand in for the instrumented copy.
"$python" -c 'import os, c45ens.tree.induction._grower as core; assert core.__file__.startswith(os.getcwd())'
"$python" -m pytest --quiet --capture=sys -m "not memory_cap" "$@"
