# The one file that a script sources. It brings in the others, and defines the set-up that every script starts with.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$ROOT/scripts/lib/abi.sh"
source "$ROOT/scripts/lib/cards.sh"
source "$ROOT/scripts/lib/cross.sh"
source "$ROOT/scripts/lib/cuda.sh"
source "$ROOT/scripts/lib/java.sh"
source "$ROOT/scripts/lib/jdk.sh"
source "$ROOT/scripts/lib/native.sh"
source "$ROOT/scripts/lib/packages.sh"
source "$ROOT/scripts/lib/ports.sh"
source "$ROOT/scripts/lib/qemu.sh"
source "$ROOT/scripts/lib/sanitizers.sh"
source "$ROOT/scripts/lib/wine.sh"

# Each has a probe in packages.sh.
readonly C_PACKAGES=(
  g++ cmake ninja-build
  libboost-dev libeigen3-dev libfmt-dev libhwy-dev libutf8proc-dev libxxhash-dev nlohmann-json3-dev
)
readonly JAVA_AND_TEST_PACKAGES=(default-jdk-headless maven libgmock-dev libgtest-dev)

# set_up_c [PACKAGE...]: installs what building the C library alone is missing, and exports BELAY_CUDA_PATH.
set_up_c() {
  [[ $OSTYPE == linux* && $HOSTTYPE =~ ^(x86_64|aarch64)$ ]] ||
    die "Belay builds on Linux x86-64 and aarch64, not on $OSTYPE $HOSTTYPE; see docs/systems.md"

  # One list, so that a user without root learns of every missing package at once.
  local packages=("${C_PACKAGES[@]}" "$@")
  if [[ $(find_cuda) == "$PINNED_CUDA" ]] && ! has_cuda_part cuda; then
    packages+=(python3-venv)
  fi
  require_packages "${packages[@]}"
  require_cuda
}

# set_up [PACKAGE...]: installs what is missing, and exports JAVA_HOME and BELAY_CUDA_PATH.
set_up() {
  set_up_c "${JAVA_AND_TEST_PACKAGES[@]}" "$@"
  require_jdk

  # Absolute, since test runners change directory.
  if [[ -n ${BELAY_DATA_DIR:-} ]]; then
    BELAY_DATA_DIR=$(realpath -m "$BELAY_DATA_DIR")
  else
    unset BELAY_DATA_DIR
  fi
}
