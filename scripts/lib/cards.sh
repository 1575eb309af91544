# Runs the GPU side of the tests on simulated cards: Belay's real CUDA code and NVIDIA's real compilers, over the fake
# driver of tests/backends/cuda/fake. Callers hold the build lock.

# The native tests that are about size, each of which would take the interpreter from ten seconds to hours.
readonly TOO_LARGE_FOR_CARDS=(
  'HugeArrayTest.*' 'AnatomyTest.*' 'Scale?*Test.*' '*Millions*' '*TensOfThousands*' '*ThousandsOfRows*'
  '*ThousandsOfNeurons*' 'SequenceTest.ALongSequence*' '*.AWriteOnAnotherThread*' '*.AFileShowsOneMoment*'
  '*TenThousand*' '*ThousandsOfSmallGroups*' '*FitnessIsTheSameBitForBit*' 'MlpTest.Reads*BehindAnyView*'
  'VectorTest.FindsTheBestAmongManyRows*' 'VectorTest.BreaksTies*' 'VectorTest.FindsNeighboursInFarLess*'
  'MatmulTest.EverySquareUpTo512*' 'JoinTest.AdvancesOnlyWhenAsked*' 'JoinTest.Is*Cancelled*' 'JoinTest.ThreadsThatAsk*'
  'GroupTest.AGroupMayHoldStringsOfEveryLength*' 'SimilarityTest.PairedRowsMayEachHave*' '*EndlessReplay*'
)

# A card, and what runs on it: a native program with its filter, or a Java module with a pattern for its classes. Each
# suite but ScaleTest runs whole on some card, and those with CUDA 12.0 and little shared memory repeat what depends on
# them.
readonly CARD_RUNS=(
  'rtx3060 bindings/java/belay .*Test'
  'rtx5090 belay_matrix_tests */cuda_*'
  't4 belay_network_tests */cuda_*'
  'h100 belay_similarity_tests */cuda_*-ScaleTest.*'
  'rtx3060 belay_tests */cuda_*'
  'rtx3060 belay_cpp_tests */cuda_*'
  'h100 samples/java .*Test'
  'h100 apps/tools .*(Fit|Forecast|Recommend|Trainer)Test'
  'h100 tests/soak .*Test'
  'gtx1060 belay_unit_tests BuiltInKernels*'
  'gtx1060 belay_matrix_tests SortTest.SortsLines*/cuda_*:*InEitherDirection/cuda_*:*ShortFloatsInSeveralTiles/cuda_*'
  'gtx1060 belay_network_tests SequenceTest.*/cuda_*:NetworkTest.*/cuda_*'
  'gtx1060 belay_similarity_tests VariantTest.*AtEveryLength*/cuda_*:ScaleTest.ALargeMatrix*/cuda_*'
  'gtx1060 belay_tests KernelTest.*/cuda_*:ArgumentTest.*/cuda_*'
  'gtx1060 bindings/java/belay .*[.](Argument|Grid|KernelLimits|Module|Poison|Proof|Ptx|Variable|.*Kernels)Test'
  't4 bindings/java/belay .*(Kernels|FaultReport)Test'
  'h100 bindings/java/belay .*KernelsTest'
  'rtx5090 bindings/java/belay .*KernelsTest'
)

set_up_cards() {
  BELAY_CUDA_PATH=$PINNED_CUDA require_cuda_part cuda
  require_packages python3-venv
  with_lock set-up fetch_oldest_cuda
  build_native all
}

# on_card CARD COMMAND...
on_card() {
  local fake=$BUILD/lib/fake-cuda toolkit=$PINNED_CUDA
  [[ $1 != gtx1060 && $1 != t4 ]] || toolkit=$OLDEST_CUDA
  BELAY_FAKE_CARD=$1 BELAY_REQUIRE_GPU=1 BELAY_CACHE_DIR=$BUILD/kernel-cache BELAY_DATA_DIR='' \
    BELAY_CUDA_PATH=$fake:$fake/compilers:$toolkit LD_LIBRARY_PATH=$toolkit/lib timeout --foreground 30m "${@:2}"
}

# run_on_card CARD PROGRAM FILTER
run_on_card() {
  local target=$ROOT/$2/target separator=-
  if [[ -d $target ]]; then
    on_card "$1" "$JAVA_HOME/bin/java" -ea -cp "$target/test-classes:$target/classes:$(<"$target/test-classpath.txt")" \
      org.junit.platform.console.ConsoleLauncher execute --scan-classpath "$target/test-classes" \
      --include-classname "$3" --fail-if-no-tests --disable-banner --disable-ansi-colors --details=summary
  else
    [[ $3 != *-* ]] || separator=:
    on_card "$1" "$BUILD/bin/$2" --gtest_brief=1 \
      "--gtest_filter=$3$separator$(IFS=: && echo "${TOO_LARGE_FOR_CARDS[*]}")"
  fi
}

# report_run RUN [RUNNER]: prints a run's output only if it fails.
report_run() {
  local card program filter output start=$SECONDS
  read -r card program filter <<<"$1"
  if output=$("${2:-run_on_card}" "$card" "$program" "$filter" 2>&1) && [[ $output != *'[  PASSED  ] 0 tests'* ]]; then
    say "passed in $((SECONDS - start)) s: $1"
  else
    printf '%s\n' "$output"
    say "FAILED: $1"
    return 1
  fi
}

# test_runs RUNNER PATTERN RUN...: those that match. Failures go into a file, since wait -n can miss a job's status.
test_runs() {
  local run started=0 failures=$BUILD/failed-runs.txt
  : >"$failures"
  for run in "${@:3}"; do
    [[ $run =~ $2 ]] || continue
    while (($(jobs -pr | wc -l) >= $(nproc))); do
      wait -n || true
    done
    report_run "$run" "$1" || echo "$run" >>"$failures" &
    ((++started))
  done
  wait
  ((started > 0)) || die "no run matches $2"
  [[ ! -s $failures ]]
}

# test_cards [PATTERN]
test_cards() {
  test_runs run_on_card "${1:-}" "${CARD_RUNS[@]}"
}
