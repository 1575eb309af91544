# Builds native code with CMake. Callers hold the build lock.

# CMake runs only when its arguments have changed; Ninja notices everything else.
configure_native() {
  local stamp=$BUILD/script-arguments.txt extra
  read -ra extra <<<"${BELAY_CMAKE_ARGS:-}"
  local arguments=(-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DBELAY_CUDA_PATH=$BELAY_CUDA_PATH" "${extra[@]}")
  if [[ ! -e $BUILD/build.ninja || ! -e $stamp || $(<"$stamp") != "${arguments[*]}" ]]; then
    rm -f "$stamp"
    cmake -S "$ROOT" -B "$BUILD" "${arguments[@]}" >&2
    echo "${arguments[*]}" >"$stamp"
  fi
}

# build_native TARGET...: prints nothing when there is nothing to do.
build_native() {
  configure_native
  cmake --build "$BUILD" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" |
    sed -u -e '/^ninja: no work to do/d' -e '/Re-checking globbed directories/d' >&2
}
