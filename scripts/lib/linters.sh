# The linters. For each NAME there is a pattern for its files, and a function lint_NAME that takes them as arguments.
# They run in the root folder.
# shellcheck disable=SC2034,SC2154 # scripts/lint reads the tables, and sets "fix".

readonly LINTERS=(clang-format shellcheck ruff mypy checkstyle clang-tidy) # The quickest come first.

declare -rA LINTER_FILES=(
  ['clang-format']='\.(c|cc|cpp|cu|cuh|h|hpp)$'
  ['shellcheck']='\.sh$|^apps/belay$|^(\.ci|scripts|scripts/lib/bundled)/[a-z-]+$'
  ['ruff']='\.py$'
  ['mypy']='\.py$'
  ['checkstyle']='\.java$'
  ['clang-tidy']='\.(c|cc|cpp|h|hpp)$'
)

lint_clang-format() {
  if $fix; then
    "$LINT_VENV/bin/clang-format" -i "$@"
  else
    "$LINT_VENV/bin/clang-format" --dry-run --Werror "$@"
  fi
}

lint_shellcheck() {
  "$LINT_VENV/bin/shellcheck" "$@"
}

lint_ruff() {
  local ruff=$LINT_VENV/bin/ruff status=0
  if $fix; then
    "$ruff" check --quiet --fix "$@" || status=$?
    "$ruff" format --quiet "$@" || status=$?
  else
    "$ruff" check --quiet "$@" || status=$?
    "$ruff" format --quiet --diff "$@" || status=$?
  fi
  return "$status"
}

lint_mypy() {
  local sources
  mapfile -t sources < <(printf '%s\n' "$@" | grep -v '/test_[a-z_]*[.]py$')
  ((${#sources[@]} > 0)) || return 0
  # The libraries that baselines are written with are not installed beside the linters.
  "$LINT_VENV/bin/mypy" --strict --ignore-missing-imports --no-error-summary --cache-dir "$TOOLCHAIN/mypy-cache" \
    "${sources[@]}"
}

lint_checkstyle() {
  local report status=0
  # Checkstyle cannot parse module declarations.
  report=$("$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$CHECKSTYLE/*" com.puppycrawl.tools.checkstyle.Main \
    -c .checkstyle.xml --exclude-regexp 'module-info\.java$' "$@") || status=$?
  ((status == 0)) || sed -e '/^Starting audit/d' -e '/^Audit done/d' -e 's/^\[ERROR\] //' <<<"${report//"$ROOT/"/}"
  return "$status"
}

# The compilation database is this system's, so it has no command for the files that only Windows' build compiles.
lint_clang-tidy() {
  local files
  mapfile -t files < <(printf '%s\n' "$@" | grep -v '^native/system/windows/')
  ((${#files[@]} > 0)) || return 0
  "$LINT_VENV/bin/python" scripts/lib/clang_tidy.py --clang-tidy "$LINT_VENV/bin/clang-tidy" --build "$BUILD" \
    --cache "$TOOLCHAIN/clang-tidy-cache" "${files[@]}"
}
