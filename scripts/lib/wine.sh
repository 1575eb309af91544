# Runs Windows' programs under Wine, as a user whose name is not ASCII, with NVIDIA's libraries where the manual's
# command puts them.

readonly WINDOWS_JAVA_VERSION=17.0.18
readonly WINDOWS_JAVA=$TOOLCHAIN/java-$WINDOWS_JAVA_VERSION-windows
readonly WINE_USER=Zoë

set_up_windows() {
  require_packages wine wine64 python3-venv
  with_lock set-up fetch_cuda_for windows win_amd64 >&2
  with_lock set-up fetch_from_conda "$WINDOWS_JAVA" "openjdk=$WINDOWS_JAVA_VERSION" --platform win-64 >&2
}

# with_windows_running COMMAND...: Wine's services start first, or they would hold the first program's output open.
with_windows_running() (
  export WINEPREFIX=$TOOLCHAIN/wine WINEDEBUG=${WINEDEBUG:--all} USER=$WINE_USER LC_ALL=C.UTF-8 DISPLAY=''
  export WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d'
  local installed=$WINEPREFIX/drive_c/users/$WINE_USER/AppData/Local/belay real=$BUILD/windows/real-cuda library
  mkdir -p "$WINEPREFIX" "$real"
  trap 'wineserver --kill' EXIT
  { wineserver --persistent && wine wineboot; } &>"$BUILD/windows/wine.log" ||
    die "Wine does not start; see $BUILD/windows/wine.log"

  # Microsoft's own C library, which comes with Java. Wine's has mistakes in fma, exp2 and others.
  cp --remove-destination "$WINDOWS_JAVA/ucrtbase.dll" "$WINEPREFIX/drive_c/windows/system32"
  WINEDLLOVERRIDES+=';ucrtbase=n'

  mkdir -p "$installed"
  ln -sfT "$TOOLCHAIN/cuda-windows" "$installed/cuda-13"
  for library in "$TOOLCHAIN"/cuda-windows/nvidia/cu13/bin/x86_64/*_0.dll; do
    ln -sf "$library" "$real/real-${library##*/}" # See tests/backends/cuda/fake/Windows.cmake.
  done
  "$@"
)

# Prints a list of paths as Windows has them. Wine shows the root as Z:.
windows_paths() {
  local list=Z:${1//:/;Z:}
  echo "${list//\//\\}"
}

# on_windows CARD PROGRAM [ARGUMENT...]
on_windows() {
  local fake=$BUILD/windows/lib/fake-cuda search=''
  [[ $1 == cpu ]] || search=$(windows_paths "$fake:$fake/compilers")
  BELAY_CUDA_PATH=$search BELAY_CACHE_DIR='' CUDA_HOME='' WINEPATH=$(windows_paths "$BUILD/windows/real-cuda") \
    on_device "$1" wine "${@:2}"
}

# program_on_windows CARD NAME [ARGUMENT...]
program_on_windows() {
  on_windows "$1" "$BUILD/windows/bin/$2.exe" "${@:3}"
}

# java_on_windows CARD CLASS_PATH [ARGUMENT...]
java_on_windows() {
  on_windows "$1" "$WINDOWS_JAVA/Library/lib/jvm/bin/java.exe" -ea -XX:TieredStopAtLevel=1 -cp "$(windows_paths "$2")" \
    "${@:3}"
}
