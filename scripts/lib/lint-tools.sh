# Fetches the pinned linters into .toolchain/. Each folder gets a copy of its requirements last, as the mark of success.

readonly LINT_VENV=$TOOLCHAIN/lint
readonly CHECKSTYLE=$TOOLCHAIN/checkstyle

fetch_python_linters() {
  local requirements=$ROOT/scripts/requirements/lint.txt
  # A virtual environment breaks when its folder is moved or its Python is removed.
  if cmp -s "$requirements" "$LINT_VENV/requirements.txt" && "$LINT_VENV/bin/clang-format" --version &>/dev/null; then
    return 0
  fi
  say "fetching the linters into $LINT_VENV"
  python3 -m venv --clear "$LINT_VENV"
  "$LINT_VENV/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: --requirement "$requirements"
  cp "$requirements" "$LINT_VENV/requirements.txt"
}

fetch_checkstyle() {
  local pom=$ROOT/scripts/requirements/checkstyle.xml
  ! cmp -s "$pom" "$CHECKSTYLE/pom.xml" || return 0
  say "fetching Checkstyle into $CHECKSTYLE"
  rm -rf "$CHECKSTYLE"
  mvn --batch-mode --quiet --file "$pom" dependency:copy-dependencies -DincludeScope=runtime \
    "-DoutputDirectory=$CHECKSTYLE"
  cp "$pom" "$CHECKSTYLE/pom.xml"
}
