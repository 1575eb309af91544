# Builds Java code with Maven, from the JNI library that CMake has built. Callers hold the build lock.

readonly LIBRARY_MODULE=bindings/java/belay
# The modules that programs are built on.
readonly SHARED_MODULES=("$LIBRARY_MODULE" tests/reference/java)
# shellcheck disable=SC2034 # Read by the scripts that source this file.
readonly SPARK_MODULE=bindings/java/spark

maven() {
  mvn --batch-mode --no-transfer-progress --file "$ROOT/pom.xml" "$@"
}

# Prints the reactor's module folders, relative to the root, without those that a profile adds.
java_modules() {
  sed -n -e '/<\/modules>/q' -e 's:.*<module>\(.*\)</module>.*:\1:p' "$ROOT/pom.xml"
}

# Packages every module, and compiles its tests without running them.
build_java() {
  say "building the Java modules"
  maven --quiet package -DskipTests >&2
}

# program_digest MODULE...: a hash of everything that goes into a runnable jar made of these and the shared modules.
program_digest() (
  cd "$ROOT"
  local modules=("${SHARED_MODULES[@]}" "$@")
  find pom.xml "${modules[@]/%//pom.xml}" "${modules[@]/%//src/main}" "$BUILD/natives" "$JAVA_HOME/release" \
    -type f -print0 |
    LC_ALL=C sort -z | xargs -0 cksum | digest
)

# build_program MODULE ARTIFACT [OTHER MODULE THAT IT NEEDS...]: prints the path of an up-to-date runnable jar.
#
# The jar is a copy, in a folder named after its inputs. So Maven starts only when they have changed, and a later build
# cannot rewrite a jar under a JVM that is reading it.
build_program() {
  local module=$1 jar=$2.jar copies=$BUILD/java/$2 copy
  copy=$copies/$(program_digest "$module" "${@:3}")
  if [[ ! -d $copy ]]; then
    say "building $module"
    # The profile only lets Spark's modules be named. Maven builds and fetches nothing that this module does not need.
    maven --quiet package --activate-profiles spark --projects "$module" --also-make -Dmaven.test.skip >&2
    rm -rf "$copies/partial"
    mkdir -p "$copies/partial"
    find "$copies" -mindepth 1 -maxdepth 1 -mtime +0 -exec rm -rf {} +
    cp -r "$ROOT/$module/target/"{"$jar",lib} "$copies/partial"
    mv -T "$copies/partial" "$copy"
  fi
  touch "$copy" # A copy is removed a day after its last use.
  echo "$copy/$jar"
}
