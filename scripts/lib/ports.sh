# Tests the builds for other systems: windows under Wine, and arm under qemu. Callers hold the build lock.

# As CARD_RUNS, but a run may be on the cpu, and "java" is the library's module. Under Wine each access to a file is slow,
# and so is a kernel with many headers. Under qemu, all floating-point arithmetic is.
readonly SMALL_JAVA_TESTS='Device|Buffer|Matmul|Expr|Fill|Reduction|ShortFloats|Ordering|Network|Mlp|Similarity|MatrixFile|ReleasedFiles'
readonly LARGE_NATIVE_TESTS='*Thousands*:*EverySquare*:*LongAndThin*:*RepeatsBit*'
readonly WINDOWS_RUNS=(
  "cpu java .*[.]($SMALL_JAVA_TESTS|Embedding|Loading|Saving|HostArray|LargeTransfer|Threads|Module|Variable)Test"
  "cpu belay_port_tests -*/cuda_*:$LARGE_NATIVE_TESTS"
  'h100 java .*[.](Device|Buffer|Matmul|Expr|Mlp|Recording|Proof)Test'
  'h100 belay_port_tests HostSystemTest.*/cuda_*:KernelTest.*/cuda_*'
)
readonly ARM_RUNS=(
  "cpu java .*[.]($SMALL_JAVA_TESTS)Test"
  "cpu belay_port_tests -*/cuda_*:$LARGE_NATIVE_TESTS:InstructionTest.*:*OverAllNumbers*:*FiftyThreads*:Variant*Monge*"
  'h100 belay_port_tests HostSystemTest.Source*/cuda_*:MatmulTest.Multiplies*/cuda_*'
)

# Full optimisation would make the build much slower. test_all_systems tries that.
readonly PORT_TEST_ARGUMENTS='-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-Og -DCMAKE_CXX_FLAGS_DEBUG=-Og'

# fetch_cuda_for SYSTEM PIP_PLATFORM: into $TOOLCHAIN/cuda-SYSTEM, laid out as the manual's command leaves it.
fetch_cuda_for() {
  local requirements=$ROOT/scripts/requirements/${PLATFORMS[$1]}/cuda.txt folder=$TOOLCHAIN/cuda-$1
  ! cmp -s "$requirements" "$folder/cuda.txt" || return 0
  say "fetching CUDA's compiler for ${PLATFORMS[$1]} into $folder, once"
  fetch_wheels "$requirements" "$folder.partial" --platform "$2" || die "could not fetch CUDA's compiler; try again"
  rm -rf "$folder"
  mv -T "$folder.partial/wheels" "$folder"
  rm -rf "$folder.partial"
  cp "$requirements" "$folder"
}

library_jar() {
  echo "$ROOT/$LIBRARY_MODULE/target/belay-$(project_version).jar"
}

# build_port SYSTEM: the native tests, and a copy of the jar with that system's library added.
build_port() {
  local folder=$BUILD/$1
  cross_build "$1" "$folder" "$PORT_TEST_ARGUMENTS" belay_jni belay_port_tests
  mkdir -p "$folder/jar/dev/belay/natives"
  cp -r "$folder/natives/${PLATFORMS[$1]}" "$folder/jar/dev/belay/natives"
  cp "$(library_jar)" "$folder/belay.jar"
  "$JAVA_HOME/bin/jar" --update --no-compress --file "$folder/belay.jar" -C "$folder/jar" dev
}

# run_port CARD PROGRAM FILTER, on the system that PORT names. PORT_JAR, if set, replaces its jar.
run_port() {
  local target=$ROOT/$LIBRARY_MODULE/target
  if [[ $2 == java ]]; then
    "java_on_$PORT" "$1" "$target/test-classes:${PORT_JAR:-$BUILD/$PORT/belay.jar}:$(<"$target/test-classpath.txt")" \
      org.junit.platform.console.ConsoleLauncher execute --select-package dev.belay --include-classname "$3" \
      --fail-if-no-tests --disable-banner --disable-ansi-colors --details=summary
  else
    "program_on_$PORT" "$1" "$2" --gtest_brief=1 "--gtest_filter=$3"
  fi
}

# on_device CARD COMMAND...
on_device() {
  local card=()
  [[ $1 == cpu ]] || card=("BELAY_FAKE_CARD=$1" BELAY_REQUIRE_GPU=1)
  env BELAY_DATA_DIR= BELAY_REQUIRE_GPU= "${card[@]}" timeout --foreground 20m "${@:2}"
}

# run_on_port SYSTEM PATTERN
run_on_port() {
  local runs=("${WINDOWS_RUNS[@]}")
  [[ $1 == windows ]] || runs=("${ARM_RUNS[@]}")
  PORT=$1 "with_${1}_running" test_runs run_port "$2" "${runs[@]}"
}

# test_port SYSTEM [PATTERN]
test_port() {
  require_cross_compiler "$1"
  "set_up_$1"
  build_native belay_jni
  maven --quiet package -DskipTests --projects "$LIBRARY_MODULE" --also-make >&2
  build_port "$1"
  run_on_port "$1" "${2:-}"
}

# What is shipped: the optimised jar runs each system's Java tests, and the C tour is built against each package.
test_all_systems() {
  local work=$BUILD/all-systems system
  rm -rf "$work"
  # A Maven repository that has what the user's has, and takes the jar in its place.
  mkdir -p "$work/maven"
  find ~/.m2/repository -mindepth 1 -maxdepth 1 ! -name dev -exec ln -s {} "$work/maven" \; 2>/dev/null || true
  MAVEN_OPTS="${MAVEN_OPTS:-} -Dmaven.repo.local=$work/maven" \
    "$ROOT/scripts/install" --all-systems --prefix "$work/prefix" --packages "$work"
  cp "$(library_jar)" "$work/belay.jar"
  (($(stat -c %s "$work/belay.jar") < 15000000)) || die "the jar for all systems is not under 15 MB"
  maven --quiet package -DskipTests --projects "$LIBRARY_MODULE" --also-make >&2
  for system in "${!PLATFORMS[@]}"; do
    "set_up_$system"
    PORT_JAR=$work/belay.jar run_on_port "$system" '^cpu java'
    "with_${system}_running" test_package "$system" "$work"
  done
}

# test_package SYSTEM FOLDER
test_package() {
  local archive=("$2"/belay-*-"${PLATFORMS[$1]}".*) unpacked=$2/$1
  mkdir "$unpacked"
  cmake -E chdir "$unpacked" cmake -E tar xf "${archive[0]}"
  local package=("$unpacked"/belay-*)
  cp "$ROOT"/tests/packages/find-package/* "$ROOT/samples/c/tour.c" "$unpacked"
  # Windows finds a library beside its program.
  PATH=$MINGW/bin:$PATH cmake -S "$unpacked" -B "$unpacked/build" -G Ninja "-DCMAKE_PREFIX_PATH=${package[0]}" \
    "--toolchain=$ROOT/cmake/toolchains/${PLATFORMS[$1]}.cmake" "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=${package[0]}/bin" >&2
  cmake --build "$unpacked/build" >&2
  local tour=("${package[0]}"/bin/tour*)
  "on_$1" cpu "${tour[0]}" --device cpu
}
