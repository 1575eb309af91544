# What the scripts of a bundle share. They need nothing but the bundle, Bash and the base system.

set -euo pipefail
shopt -s inherit_errexit nullglob

BUNDLE=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
readonly BUNDLE

BELAY_DATA_DIR=$(realpath -m "${BELAY_DATA_DIR:-$BUNDLE/data}")
export BELAY_DATA_DIR

readonly ALL_TESTS_SKIPPED=77 # An exit code of the native tests.

passed=()
skipped=()
failed=()

say() {
  printf 'belay: %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

# Prints the comment at the head of the running script.
usage() {
  sed -n '2,/^$/s/^# \?//p' "$0"
}

# Prints the path of the bundle's java, which is unpacked into the user's cache on first use.
bundled_java() {
  local archive=$BUNDLE/java-runtime.tar.gz home partial
  home=${XDG_CACHE_HOME:-${HOME:?}/.cache}/belay-bundle/java-$(cksum <"$archive" | tr ' ' -)
  if [[ ! -d $home ]]; then
    mkdir -p "${home%/*}"
    partial=$(mktemp -d "$home.XXXXXX")
    tar -C "$partial" -xzf "$archive" --no-same-owner
    # An installed JDK comes with a class-data archive; without one, start-up times would mislead.
    "$partial/bin/java" -Xshare:dump >/dev/null
    # The rename fails if another script got there first.
    mv -T "$partial" "$home" 2>/dev/null || rm -rf "$partial"
  fi
  echo "$home/bin/java"
}

# Unpacks the native test programs on first use. They go into the bundle, since they find its libraries from there.
unpack_native_tests() {
  local archive=$BUNDLE/native-tests.tar.gz
  {
    flock 9
    if [[ $archive -nt $BUNDLE/bin/unpacked ]]; then
      tar -C "$BUNDLE" -xzf "$archive" --no-same-owner
      touch "$BUNDLE/bin/unpacked"
    fi
  } 9<"$BUNDLE/common.sh"
}

# step NAME COMMAND...: runs COMMAND and notes its result, so that one failure does not hide the rest.
step() {
  local status=0
  printf '\n=== %s\n' "$1"
  "${@:2}" || status=$?
  note_result "$1" "$status"
}

note_result() {
  if (($2 == 0)); then
    passed+=("$1")
  elif (($2 == ALL_TESTS_SKIPPED)); then
    skipped+=("$1")
  else
    failed+=("$1 (exit code $2)")
  fi
}

# has_tests PROGRAM [ARGUMENT...]: a program that cannot list its tests counts as having some, and so gets to fail.
has_tests() {
  local list
  list=$("$@" --gtest_list_tests 2>&1) || return 0
  [[ $list == *$'\n  '* ]]
}

# Lists the results, and succeeds if something ran and nothing failed.
summarise() {
  echo
  ((${#passed[@]} == 0)) || printf 'passed: %s\n' "${passed[@]}"
  ((${#skipped[@]} == 0)) || printf 'skipped: %s\n' "${skipped[@]}"
  ((${#failed[@]} == 0)) || printf 'FAILED: %s\n' "${failed[@]}"
  ((${#passed[@]} + ${#failed[@]} > 0)) || die "nothing ran"
  ((${#failed[@]} == 0))
}
