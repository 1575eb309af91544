# The Python baselines that travel in a bundle. A GPU host seldom has RapidFuzz or sparse_dot_topn, so their wheels go
# along.

readonly WHEEL_PYTHON=3.12
readonly SPARSE_DOT_TOPN=sparse-dot-topn==1.2.1 # It runs on the host's scikit-learn, so baselines.txt lacks it.

# pack_python_baselines FOLDER: the wheels are fetched once for each set of pinned versions.
pack_python_baselines() {
  local requirements wheels work=$TOOLCHAIN/wheels.partial
  requirements=("$(grep '^rapidfuzz==' "$ROOT/scripts/requirements/baselines.txt")" "$SPARSE_DOT_TOPN")
  wheels=$TOOLCHAIN/wheels-$(digest <<<"${requirements[*]} $WHEEL_PYTHON")
  if [[ ! -d $wheels ]]; then
    say "fetching ${requirements[*]} for Python $WHEEL_PYTHON"
    rm -rf "$work" "$TOOLCHAIN"/wheels-*
    python3 -m venv "$work/venv"
    "$work/venv/bin/pip" download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
      --python-version "$WHEEL_PYTHON" --platform manylinux_2_28_x86_64 --dest "$work/wheels" \
      "${requirements[@]}" >&2
    mv -T "$work/wheels" "$wheels"
    rm -rf "$work"
  fi
  mkdir "$1"
  cp "$ROOT"/benchmarks/python/*.py "$wheels"/*.whl "$1"
}
