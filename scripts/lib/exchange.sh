# Tests sharing memory against the real libraries. Callers hold the build lock.
#
# Without a GPU that is NumPy, and the program for JCuda is only compiled. With BELAY_REQUIRE_GPU=1 it runs, and the
# host's own Python must have PyTorch and CuPy.

source "$ROOT/scripts/lib/python-libraries.sh"

readonly JCUDA=$TOOLCHAIN/jcuda-12.6.0

# fetch_jcuda ARTIFACT
fetch_jcuda() {
  maven --quiet --non-recursive dependency:copy "-Dartifact=org.jcuda:$1" "-DoutputDirectory=$JCUDA"
}

test_exchange() {
  local target=$ROOT/$LIBRARY_MODULE/target python=python3 class_path
  build_native belay belay_jni
  maven --quiet package -DskipTests --projects "$LIBRARY_MODULE" --also-make
  fetch_jcuda jcuda:12.6.0
  class_path="$BUILD/exchange:$target/classes:$(<"$target/test-classpath.txt"):$JCUDA/*"
  "$JAVA_HOME/bin/javac" -proc:none -cp "$class_path" -d "$BUILD/exchange" "$ROOT/tests/exchange/WithJCuda.java"

  if [[ ${BELAY_REQUIRE_GPU:-} == 1 ]]; then
    fetch_jcuda "jcuda-natives:12.6.0:jar:linux-$HOSTTYPE"
    "$JAVA_HOME/bin/java" -cp "$class_path" WithJCuda
  else
    require_python_libraries
    python=$PYTHON_VENV/bin/python
  fi
  LD_LIBRARY_PATH=$BUILD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    "$python" -B -m unittest discover --start-directory "$ROOT/tests/exchange"
}
