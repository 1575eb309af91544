# The tools that compare the C and Java interfaces with their baselines.

readonly SIGTEST_VERSION=2.6

# Exports BELAY_SIGTEST, the path of SigTest's jar.
require_abi_tools() {
  require_packages abigail-tools g++ default-jdk-headless maven python3
  require_jdk
  export BELAY_SIGTEST=$TOOLCHAIN/sigtest/sigtest-maven-plugin-$SIGTEST_VERSION.jar
  [[ -e $BELAY_SIGTEST ]] || with_lock set-up fetch_sigtest >&2
}

fetch_sigtest() {
  say "fetching SigTest into ${BELAY_SIGTEST%/*}"
  maven --quiet --non-recursive dependency:copy "-Dartifact=jakarta.tck:sigtest-maven-plugin:$SIGTEST_VERSION" \
    "-DoutputDirectory=${BELAY_SIGTEST%/*}"
}
