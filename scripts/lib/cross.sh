# Cross-builds on Linux x86-64 for the other systems, windows and arm. Each has a folder inside the build folder.

declare -rA PLATFORMS=(['windows']=windows-x86_64 ['arm']=linux-aarch64)

readonly MINGW_VERSION=15.2.0
readonly MINGW=$TOOLCHAIN/mingw-$MINGW_VERSION
readonly UTF8PROC_SOURCE=$TOOLCHAIN/utf8proc

# require_cross_compiler SYSTEM
require_cross_compiler() {
  [[ $HOSTTYPE == x86_64 ]] || die "Belay builds for other systems only on x86-64, not on $HOSTTYPE"
  if [[ $1 == windows ]]; then
    with_lock set-up fetch_from_conda "$MINGW" "gxx_impl_win-64=$MINGW_VERSION" >&2
  else
    require_packages g++-aarch64-linux-gnu
  fi
  with_lock set-up fetch_utf8proc_source >&2
}

# private_apt FOLDER TYPE ARCHITECTURE ARGUMENT...: apt-get on this distribution's own archive, which needs no root and
# leaves the system's lists alone. It downloads into FOLDER. TYPE is deb or deb-src.
private_apt() (
  local release options=(-qq -o "APT::Architecture=$3" -o "APT::Architectures=$3" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$1" -o "Dir::Cache=$1" -o "Dir::Etc::SourceList=$1/sources.list"
    -o Dir::Etc::SourceParts=- -o Dir::State::Status=/dev/null)
  has_command apt-get || die "building for other systems takes Debian or Ubuntu"
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$1/lists/partial"
  cd "$1"
  # shellcheck disable=SC2016 # These are apt's own variables.
  apt-get indextargets --no-release-info --format "$2"' $(REPO_URI) $(RELEASE) $(COMPONENT)' "Release: $release" |
    sort -u >sources.list
  apt-get "${options[@]}" update </dev/null && apt-get "${options[@]}" "${@:4}" </dev/null
)

# The distribution's, so that every library in a jar has the same Unicode tables.
fetch_utf8proc_source() {
  local work=$UTF8PROC_SOURCE.partial
  [[ ! -e $UTF8PROC_SOURCE ]] || return 0
  say "fetching utf8proc's sources into $UTF8PROC_SOURCE, once"
  rm -rf "$work"
  private_apt "$work" deb-src amd64 source --download-only utf8proc || die "could not fetch utf8proc; try again"
  mkdir "$work/source"
  tar -xf "$work"/utf8proc_*.orig.tar.?z -C "$work/source" --strip-components=1
  mv -T "$work/source" "$UTF8PROC_SOURCE"
  rm -rf "$work"
}

# cross_build SYSTEM FOLDER 'CMAKE ARGUMENTS' TARGET...
cross_build() {
  local arguments=("--toolchain=$ROOT/cmake/toolchains/${PLATFORMS[$1]}.cmake" -DBELAY_BUILD_{SAMPLES,BENCHMARKS}"=OFF"
    "-DBELAY_UTF8PROC_SOURCE=$UTF8PROC_SOURCE")
  PATH=$MINGW/bin:$PATH NATIVE_FOLDER=$2 BELAY_CMAKE_ARGS="$3 ${BELAY_CMAKE_ARGS:-}" \
    configure_native "${arguments[@]}"
  NATIVE_FOLDER=$2 run_ninja "${@:4}"
}
