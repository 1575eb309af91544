# System packages. Each is probed by what it provides, so a tool that was installed in another way counts too.

declare -rA PACKAGE_PROBES=(
  ['abigail-tools']='has_command abidiff'
  ['cmake']='has_command cmake'
  ['default-jdk-headless']='find_jdk'
  ['doxygen']='has_command doxygen'
  ['dpkg-dev']='has_command dpkg-shlibdeps'
  ['file']='has_command file'
  ['g++']='has_command g++'
  ['g++-aarch64-linux-gnu']='has_command aarch64-linux-gnu-g++'
  ['git']='has_command git'
  ['libboost-dev']='has_header boost/math/special_functions/erf.hpp'
  ['libeigen3-dev']='has_header eigen3/Eigen/Core'
  ['libfmt-dev']='has_header fmt/format.h'
  ['libgmock-dev']='has_header gmock/gmock.h'
  ['libgtest-dev']='has_header gtest/gtest.h'
  ['libhwy-dev']='has_header hwy/highway.h'
  ['libutf8proc-dev']='has_header utf8proc.h'
  ['libxxhash-dev']='has_header xxhash.h'
  ['maven']='has_command mvn'
  ['ninja-build']='has_command ninja'
  ['nlohmann-json3-dev']='has_header nlohmann/json.hpp'
  ['pkg-config']='has_command pkg-config'
  ['python3']='has_command python3'
  ['python3-pip']='has_pip'
  ['python3-venv']='has_python_venv'
  ['qemu-user']='has_command qemu-aarch64'
  ['wine']='has_command wine'
  ['wine64']='has_command wine'
)

has_command() {
  command -v "$1" >/dev/null
}

has_header() {
  [[ -e /usr/include/$1 || -e /usr/local/include/$1 ]]
}

has_pip() {
  python3 -c 'import pip' 2>/dev/null
}

has_python_venv() {
  python3 -c 'import ensurepip, venv' 2>/dev/null
}

missing_packages() {
  local package
  for package in "$@"; do
    ${PACKAGE_PROBES[$package]} >/dev/null || echo "$package"
  done | sort -u
}

# Installs those of the named Debian packages that are missing.
require_packages() {
  [[ -z $(missing_packages "$@") ]] || with_lock set-up install_missing_packages "$@" >&2
}

install_missing_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ! has_command apt-get; then
    # The probes know only the usual folders, and CMake may yet find a library elsewhere.
    say "there is no apt-get here; if the build fails, install this system's equivalents of: ${missing[*]}"
    return 0
  fi

  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! has_command sudo || ! sudo true; then
      die "that needs root. Have an administrator run this, then try again:
  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
    fi
  fi

  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  # One unreachable third-party source fails the update, though the distribution's own lists arrived.
  "${apt[@]}" update </dev/null || say "apt-get update failed; trying with the package lists that are here"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null || die "could not install ${missing[*]}"
}

# fetch_from_conda FOLDER PACKAGE=VERSION [OPTION...]: such a folder cannot be renamed into place, so a file that is
# written last marks success.
fetch_from_conda() {
  local client
  [[ ! -e $1/complete ]] || return 0
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "$2 comes from conda-forge; install micromamba to have it fetched"
  say "fetching $2 into $1, once"
  rm -rf "$1"
  "$client" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" </dev/null ||
    die "could not fetch $2; try again"
  touch "$1/complete"
}
