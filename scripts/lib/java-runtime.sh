# The small Java runtime that travels in a bundle.

# What Belay, picocli, JUnit, AssertJ and JMH need between them. Without jdk.jfr, Java 17 offers none of the
# diagnostic commands that the soak measures memory with.
readonly RUNTIME_MODULES=java.base,java.logging,java.management,java.sql,java.xml,jdk.jfr,jdk.management,jdk.unsupported,jdk.zipfs

# pack_java_runtime ARCHIVE: making the archive takes some seconds, so it is kept for as long as the JDK is the same.
pack_java_runtime() {
  local archive work=$TOOLCHAIN/java-runtime.partial
  archive=$TOOLCHAIN/java-runtime-$(cat "$JAVA_HOME/release" "${BASH_SOURCE[0]}" | digest).tar.gz
  if [[ ! -e $archive ]]; then
    say "making a Java runtime from $JAVA_HOME"
    rm -rf "$work" "$TOOLCHAIN"/java-runtime-*.tar.gz
    "$JAVA_HOME/bin/jlink" --add-modules "$RUNTIME_MODULES" --no-header-files --no-man-pages \
      --strip-java-debug-attributes --output "$work/runtime" >&2
    # Some distributions' JDKs bring hundreds of megabytes of debug symbols along.
    find "$work/runtime" -name '*.so' -type f -exec strip {} +
    # Debian's JDK links to files under /etc, so links are followed.
    tar -C "$work/runtime" -czhf "$work/runtime.tar.gz" .
    mv "$work/runtime.tar.gz" "$archive"
    rm -rf "$work"
  fi
  cp "$archive" "$1"
}
