# A Python with pinned libraries, NumPy among them, for the benchmarks' baselines and the exchange tests.

readonly PYTHON_VENV=$TOOLCHAIN/baselines

require_python_libraries() {
  with_lock baselines fetch_python_libraries >&2
}

# The folder gets a copy of the requirements last, as the mark of success.
fetch_python_libraries() {
  local requirements=$ROOT/scripts/requirements/baselines.txt
  if cmp -s "$requirements" "$PYTHON_VENV/requirements.txt" && "$PYTHON_VENV/bin/python" -c 'import numpy' 2>/dev/null; then
    return 0
  fi
  require_packages python3-venv
  say "fetching Python's libraries into $PYTHON_VENV"
  python3 -m venv --clear "$PYTHON_VENV"
  "$PYTHON_VENV/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: --requirement "$requirements"
  cp "$requirements" "$PYTHON_VENV/requirements.txt"
}
