# Chooses the JDK that CMake, Maven and the programs all use, and the newer Java that the library is tested on too.

readonly OLDEST_JDK=17
readonly NEWEST_JAVA=25
readonly PINNED_JAVA_VERSION=25.0.2
readonly PINNED_JAVA=$TOOLCHAIN/java-$PINNED_JAVA_VERSION

# java_version HOME: prints the feature version, such as 17, or 0 if there is no Java there.
java_version() {
  if [[ -x $1/bin/java && -r $1/release && $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]]; then
    echo "${BASH_REMATCH[1]}"
  else
    echo 0
  fi
}

is_usable_jdk() {
  [[ -x $1/bin/javac && -e $1/include/jni.h ]] && (($(java_version "$1") >= OLDEST_JDK))
}

# Prints the home of the first usable JDK: JAVA_HOME, the one on the path, or any installed one.
find_jdk() {
  local javac home
  javac=$(readlink -e "$(command -v javac)") || javac=''
  for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/*; do
    if is_usable_jdk "$home"; then
      echo "$home"
      return 0
    fi
  done
  return 1
}

# Exports JAVA_HOME.
require_jdk() {
  local home
  home=$(find_jdk) || die "found no JDK $OLDEST_JDK or later; install one, and set JAVA_HOME to it"
  if [[ -n ${JAVA_HOME:-} && $JAVA_HOME != "$home" ]]; then
    say "JAVA_HOME ($JAVA_HOME) is not a JDK $OLDEST_JDK or later; using $home"
  fi
  export JAVA_HOME=$home
}

# Prints the path of the newer java: the one in BELAY_NEWEST_JAVA_HOME, an installed one, or a pinned one.
newest_java() {
  local home
  if [[ -n ${BELAY_NEWEST_JAVA_HOME:-} ]]; then
    (($(java_version "$BELAY_NEWEST_JAVA_HOME") >= NEWEST_JAVA)) ||
      die "BELAY_NEWEST_JAVA_HOME ($BELAY_NEWEST_JAVA_HOME) is not a Java $NEWEST_JAVA or later; correct or unset it"
    realpath "$BELAY_NEWEST_JAVA_HOME/bin/java"
    return 0
  fi
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
    if (($(java_version "$home") == NEWEST_JAVA)); then
      echo "$home/bin/java"
      return 0
    fi
  done
  say "found no Java $NEWEST_JAVA, in BELAY_NEWEST_JAVA_HOME or installed, so a pinned one is used"
  with_lock set-up fetch_from_conda "$PINNED_JAVA" "openjdk=$PINNED_JAVA_VERSION" >&2
  echo "$PINNED_JAVA/lib/jvm/bin/java"
}
