# The Python baselines that travel in a bundle. A GPU host seldom has RapidFuzz, so its wheel goes along.

readonly WHEEL_PYTHON=3.12

# pack_python_baselines FOLDER: the wheel is fetched once for each pinned version.
pack_python_baselines() {
  local requirement wheels work=$TOOLCHAIN/wheels.partial
  requirement=$(grep '^rapidfuzz==' "$ROOT/scripts/requirements/baselines.txt")
  wheels=$TOOLCHAIN/wheels-$(digest <<<"$requirement $WHEEL_PYTHON")
  if [[ ! -d $wheels ]]; then
    say "fetching $requirement for Python $WHEEL_PYTHON"
    rm -rf "$work" "$TOOLCHAIN"/wheels-*
    python3 -m venv "$work/venv"
    "$work/venv/bin/pip" download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
      --python-version "$WHEEL_PYTHON" --platform manylinux_2_28_x86_64 --dest "$work/wheels" "$requirement" >&2
    mv -T "$work/wheels" "$wheels"
    rm -rf "$work"
  fi
  mkdir "$1"
  cp "$ROOT"/benchmarks/python/*.py "$wheels"/*.whl "$1"
}
