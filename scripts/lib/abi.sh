# The tools that compare the C, C++ and Java interfaces with their baselines.

readonly SIGTEST_VERSION=2.6

require_abi_tools() {
  set_up abigail-tools doxygen python3
  require_sigtest
  with_lock build build_native belay_jni # It writes some of the Java sources.
}

# Exports BELAY_SIGTEST, the path of SigTest's jar.
require_sigtest() {
  require_packages default-jdk-headless maven python3
  require_jdk
  export BELAY_SIGTEST=$TOOLCHAIN/sigtest/sigtest-maven-plugin-$SIGTEST_VERSION.jar
  [[ -e $BELAY_SIGTEST ]] || with_lock set-up fetch_sigtest >&2
}

# spark_interface check|record: against the libraries that the Spark module was last built with.
spark_interface() {
  local libraries=$ROOT/$SPARK_MODULE/target/test-classpath.txt
  [[ -e $libraries ]] || die "the Spark module has not been built; run scripts/test spark first"
  python3 "$ROOT/tests/abi/spark_interface.py" "$1" --class-path "$(<"$libraries")"
}

fetch_sigtest() {
  say "fetching SigTest into ${BELAY_SIGTEST%/*}"
  maven --quiet --non-recursive dependency:copy "-Dartifact=jakarta.tck:sigtest-maven-plugin:$SIGTEST_VERSION" \
    "-DoutputDirectory=${BELAY_SIGTEST%/*}"
}
