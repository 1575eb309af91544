# Builds and runs the native tests under a sanitizer: address, which includes UndefinedBehaviorSanitizer, or thread.
# Each has a folder inside the build folder. Callers hold the lock of the sanitizer's name.

# The runs that ASan leaves out: those that run none of the library, that only drive NVRTC, or that need gigabytes.
readonly NOT_UNDER_ASAN='^(abi|packages)|covers_the_c_api|instruction_set|built_in_kernels|[.]huge$'

# The four conformance suites take many times longer under ASan, so each runs once, and without the memory pool, which
# would hide an overrun. That drops their largest tests and their repeats on older instruction sets.
readonly POOLED_RUNS='^(conformance|matrices|networks|similarity)[.](cpu([.](baseline|avx2|scale))?|real_data)$'

# build_sanitized SANITIZER
build_sanitized() {
  local arguments=("-DBELAY_SANITIZE=$1" -DBELAY_BUILD_{JNI,SAMPLES,BENCHMARKS}"=OFF")
  local target=all
  [[ $1 == address ]] || target=belay_thread_tests
  # Instrumented code draws false warnings, so those are left to the ordinary build.
  NATIVE_FOLDER=$BUILD/$1 BELAY_CMAKE_ARGS="${BELAY_CMAKE_ARGS:-} -DBELAY_WERROR=OFF ${arguments[*]}" \
    build_native "$target"
}

# test_sanitized SANITIZER [CTEST ARGUMENT...]
test_sanitized() {
  local selection=(--exclude-regex "$NOT_UNDER_ASAN|$POOLED_RUNS")
  [[ $1 == address ]] || selection=(--tests-regex '^threads[.]') # See tests/CMakeLists.txt.
  build_sanitized "$1"
  # NVIDIA's driver maps memory into ASan's gap, and Belay reports an allocation that fails. What the ordinary tests
  # have compiled is not compiled again.
  ASAN_OPTIONS=protect_shadow_gap=0:allocator_may_return_null=1:malloc_context_size=8:${ASAN_OPTIONS:-} \
    LSAN_OPTIONS="suppressions='$ROOT/tests/leaks_of_others.supp':print_suppressions=0:${LSAN_OPTIONS:-}" \
    TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:${TSAN_OPTIONS:-} \
    UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-} \
    BELAY_CACHE_DIR=${BELAY_CACHE_DIR:-$BUILD/kernel-cache} \
    NATIVE_FOLDER=$BUILD/$1 test_native "${selection[@]}" "${@:2}"
}
