package dev.belay;

import dev.belay.reference.Plain;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The outcome of a program in a JVM of its own.
 *
 * @param output standard output and standard error together
 */
record ChildJvm(int exitStatus, String output) {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** NVRTC swaps some signal handlers while it compiles, which -Xcheck:jni reports if it looks just then. */
  static final List<String> COMPILES = List.of("-XX:+AllowUserSignalHandlers");

  private static final long PATIENCE_SECONDS = 300;

  /** Runs a class's main method on this JVM's runtime, with only the library and {@link #testClassPath}. */
  static ChildJvm run(Path folder, Map<String, String> environment, List<String> options, Class<?> main, String... args)
      throws IOException, InterruptedException {
    return start(folder, environment, command(options, main, args));
  }

  static ChildJvm run(Path folder, List<String> options, Class<?> main, String... args)
      throws IOException, InterruptedException {
    return run(folder, Map.of(), options, main, args);
  }

  /** Returns the command line of {@link #run}. */
  static List<String> command(List<String> options, Class<?> main, String... args) {
    List<String> command = new ArrayList<>(List.of(JAVA, "-Xcheck:jni", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", locationOf(Device.class) + File.pathSeparator + testClassPath()));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(args));
    return command;
  }

  /** Runs a whole command line. */
  static ChildJvm start(Path folder, Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    // The folder must be deletable at once, and Windows may hold a child's log and working folder for a moment longer.
    Path log = Files.createTempFile("belay-output", ".txt");
    log.toFile().deleteOnExit();
    boolean isWindows = File.separatorChar == '\\';
    ProcessBuilder builder = new ProcessBuilder(command).directory((isWindows ? log.getParent() : folder).toFile());
    builder.environment().putAll(environment);
    // The JVM announces these on standard error.
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new AssertionError(command + " hangs, having printed: " + textOf(log));
      }
      return new ChildJvm(process.exitValue(), textOf(log));
    } finally {
      process.destroyForcibly();
    }
  }

  private static String textOf(Path log) throws IOException {
    String text = new String(Files.readAllBytes(log), System.getProperty("native.encoding"));
    return text.replace(System.lineSeparator(), "\n");
  }

  /** For a child, which has no assertion library. */
  static void require(boolean condition, Object otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }

  /** Returns where the tests and the reference code are. */
  static String testClassPath() {
    return locationOf(ChildJvm.class) + File.pathSeparator + locationOf(Plain.class);
  }

  /** Returns the jar or folder that a class came from. */
  static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
