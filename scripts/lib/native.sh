# Builds native code with CMake. Callers hold the build lock. NATIVE_FOLDER, if set, replaces the build folder.

# configure_native [CMAKE ARGUMENT...]: CMake runs only when its arguments have changed; Ninja notices everything else.
# shellcheck disable=SC2120 # Only cross.sh passes any.
configure_native() {
  local folder=${NATIVE_FOLDER:-$BUILD}
  local stamp=$folder/script-arguments.txt extra
  read -ra extra <<<"${BELAY_CMAKE_ARGS:-}"
  local arguments=(-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DBELAY_CUDA_PATH=$BELAY_CUDA_PATH" "$@" "${extra[@]}")
  if [[ ! -e $folder/build.ninja || ! -e $stamp || $(<"$stamp") != "${arguments[*]}" ]]; then
    rm -f "$stamp"
    cmake -S "$ROOT" -B "$folder" "${arguments[@]}" >&2
    echo "${arguments[*]}" >"$stamp"
  fi
}

# build_native TARGET...: prints nothing when there is nothing to do.
build_native() {
  if [[ " $* " =~ \ (all|belay_module_[a-z]+|belay_binary_fuzzer)\  ]]; then
    require_cuda_part cuda-tools
  fi
  configure_native
  run_ninja "$@"
}

run_ninja() {
  cmake --build "${NATIVE_FOLDER:-$BUILD}" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" |
    sed -u -e '/^ninja: no work to do/d' -e '/Re-checking globbed directories/d' >&2
}

# test_native [CTEST ARGUMENT...]
test_native() {
  ctest --test-dir "${NATIVE_FOLDER:-$BUILD}" --output-on-failure --no-tests=error --timeout 600 \
    --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
