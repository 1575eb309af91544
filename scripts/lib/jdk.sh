# Chooses the JDK that CMake, Maven and the programs all use.

readonly OLDEST_JDK=17

is_usable_jdk() {
  [[ -x $1/bin/javac && -e $1/include/jni.h && -r $1/release ]] &&
    [[ $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= OLDEST_JDK))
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
