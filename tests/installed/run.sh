#!/usr/bin/env bash
# Installs the committed tree as users do, and uses it from another folder. It needs git and uv, and the network.
# Usage: run.sh PYTHON...    The first also gets the lowest versions that pyproject.toml allows.
set -euo pipefail
unset PYTHONPATH PYTHONDONTWRITEBYTECODE
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export QUEENSIDE_CACHE=$scratch/cache MYPY_CACHE_DIR=$scratch/mypy
cd "$scratch"

try() {
    echo "== $1"
    (cd "$(mktemp -d -p "$scratch")" && "$VIRTUAL_ENV/bin/pytest" -q -p no:cacheprovider "$scratch/usage.py")
}

new_environment() {
    export VIRTUAL_ENV=$scratch/venv
    uv venv --quiet --clear --python "$1" "$VIRTUAL_ENV"
    uv pip install --quiet mypy pip pytest
}

git clone --quiet "$repository" clone
cp "$repository/tests/installed/usage.py" .
uv build --quiet --python "$1" --out-dir dist clone  # by way of the source archive, so that is tried too

new_environment "$1"
uv pip install --quiet --resolution lowest-direct --requirements clone/pyproject.toml dist/*.whl
try "$1: the lowest versions"
uv pip install --quiet --resolution lowest-direct --requirements clone/pyproject.toml --extra cluster
uv pip install --quiet hypothesis
"$VIRTUAL_ENV/bin/pytest" -q -p no:cacheprovider clone/tests/solvers/scaling/test_cluster.py

for python in "$@"; do
    new_environment "$python"
    uv pip install --quiet dist/*.whl
    try "$python: the wheel"
    uv pip uninstall --quiet queenside
    "$VIRTUAL_ENV/bin/pip" install --quiet "git+file://$repository"
    try "$python: pip and git"
done

echo "== make run, in a clone"
unset VIRTUAL_ENV
make --quiet -C clone run PYTHON="$1"
