# Builds Java code with Maven, from the JNI library that CMake has built. Callers hold the build lock.

readonly LIBRARY_MODULE=bindings/java/belay
# The modules that programs are built on.
readonly SHARED_MODULES=("$LIBRARY_MODULE" apps/cli tests/reference/java)
# shellcheck disable=SC2034 # Read by the scripts that source this file.
readonly SPARK_MODULE=bindings/java/spark

maven() {
  mvn --batch-mode --no-transfer-progress --file "$ROOT/pom.xml" "$@"
}

project_version() {
  sed -n 's/^#define BELAY_VERSION_[A-Z]* //p' "$ROOT/include/capi/belay/base.h" | paste -sd .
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

# build_jars NAME MODULE[,MODULE...] [OTHER MODULE THAT THEY NEED...]: prints the path of a folder that holds these
# modules' jars, up to date, and their libraries in lib/.
#
# The jars are copies, in a folder named after their inputs. So Maven starts only when those have changed, and a later
# build cannot rewrite a jar under a JVM that is reading it.
build_jars() {
  local copies=$BUILD/java/$1 modules module copy
  IFS=, read -ra modules <<<"$2"
  copy=$copies/$(program_digest "${modules[@]}" "${@:3}")
  if [[ ! -d $copy ]]; then
    say "building ${modules[*]}"
    # The profile only lets Spark's modules be named. Maven builds and fetches nothing that these modules do not need.
    maven --quiet package --activate-profiles spark --projects "$2" --also-make -Dmaven.test.skip >&2
    rm -rf "$copies/partial"
    mkdir -p "$copies/partial"
    find "$copies" -mindepth 1 -maxdepth 1 -mtime +0 -exec rm -rf {} +
    for module in "${modules[@]}"; do
      cp -r "$ROOT/$module/target/"{*.jar,lib} "$copies/partial"
    done
    mv -T "$copies/partial" "$copy"
  fi
  touch "$copy" # A copy is removed a day after its last use.
  echo "$copy"
}

# build_program MODULE ARTIFACT [OTHER MODULE THAT IT NEEDS...]: prints the path of an up-to-date runnable jar.
build_program() {
  local folder
  folder=$(build_jars "$2" "$1" "${@:3}")
  echo "$folder/$2.jar"
}
