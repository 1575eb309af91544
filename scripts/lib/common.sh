# What every script needs: strict mode, the project's folders, messages and locks.
# No script changes directory, so relative file arguments keep their meaning.

set -euo pipefail
shopt -s inherit_errexit nullglob

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
readonly ROOT
# shellcheck disable=SC2034 # The files that source this one use it.
readonly BUILD=$ROOT/build
readonly TOOLCHAIN=$ROOT/.toolchain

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

usage_error() {
  say "$@"
  usage >&2
  exit 2
}

# with_lock NAME COMMAND...: runs COMMAND in a subshell while no other script of this checkout holds the lock NAME.
with_lock() (
  local lock
  mkdir -p "$TOOLCHAIN/locks"
  exec {lock}>"$TOOLCHAIN/locks/$1"
  if ! flock --nonblock "$lock"; then
    say "waiting for another script's $1 to finish"
    flock "$lock"
  fi
  # The command does not inherit the lock, or a process that it left behind would hold it for ever.
  "${@:2}" {lock}>&-
)

# Prints a short hash of standard input.
digest() {
  sha256sum | cut -c 1-16
}
