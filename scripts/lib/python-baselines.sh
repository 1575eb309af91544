#!/usr/bin/env bash
# Runs the Python baselines on pinned libraries. The benchmarks start it, so only a run that needs those fetches them.
# JAX and PyTorch take gigabytes and must fit the host's driver, so their baselines run on the host's own Python.
# So does scikit-learn's, which one row needs.

source "$(dirname "$(realpath "$0")")/project.sh"
source "$ROOT/scripts/lib/python-libraries.sh"

python=$PYTHON_VENV/bin/python
case ${*: -1} in
  jax-* | sklearn-* | torch-*) python=python3 ;;
  *) require_python_libraries ;;
esac
exec "$python" -B "$ROOT/benchmarks/python/baselines.py" "$@"
