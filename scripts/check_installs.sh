#!/usr/bin/env bash
# Installs c45ens into clean environments, and runs it from an empty folder outside the checkout.
# Usage: scripts/check_installs.sh PYTHON [sdist] [wheel] [git] [lowest]     (default: all four)
# `lowest` installs the lower bounds in pyproject.toml, and runs the tests on them too.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
shift
unset PYTHONPATH  # or pip may take the checkout for an installed copy
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"  # one test runs as another user

git clone --quiet "$checkout" "$scratch/source"
"$python" -m build --outdir "$scratch/dist" "$scratch/source" > "$scratch/log" 2>&1 || { cat "$scratch/log"; exit 1; }

for form in ${@:-sdist wheel git lowest}; do
    "$python" -m venv "$scratch/$form-env"
    bin="$scratch/$form-env/bin"
    case $form in
        sdist) wanted=("$scratch"/dist/*.tar.gz) ;;
        wheel) wanted=("$scratch"/dist/*.whl) ;;
        git) wanted=("git+file://$checkout") ;;
        lowest) wanted=("$scratch"/dist/*.whl pytest hypothesis
            $(sed -n '/^dependencies/,/^cluster/p' pyproject.toml | grep -oE '[a-z0-9-]+>=[0-9.]+' | sed 's/>=/==/')) ;;
        *) echo "No such form: $form" >&2; exit 2 ;;
    esac
    "$bin/pip" install --quiet --disable-pip-version-check "${wanted[@]}"
    mkdir "$scratch/$form"
    cd "$scratch/$form"
    "$bin/c45ens" run quick > /dev/null
    "$bin/c45ens" table | grep -c boosting > /dev/null
    "$bin/c45ens" plot kappa -o kappa.png
    test -s kappa.png
    "$bin/c45ens" report
    if [ "$form" = lowest ]; then
        cp -r "$scratch"/source/{tests,benchmarks,studies,scripts,docs,configs,data,results,README.md,LICENSE,CITATION.cff,pyproject.toml} .
        "$bin/python" -m pytest --quiet
    fi
    cd "$checkout"
    echo "$form: installed and ran"
done
