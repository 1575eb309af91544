package dev.belay.benchmarks.workloads;

import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * From starting a JVM to its first match result. A whole process is timed, so JMH has no part in it. This process has
 * already woken the GPU's driver, as the persistence daemon does on a server.
 */
public final class Startup {
  private Startup() {}

  /** Returns starts per second, when each compiles its kernels. */
  public static double withEmptyCache(Settings settings) throws IOException, InterruptedException {
    double[] seconds = new double[settings.effort().launches()];
    for (int i = 0; i < seconds.length; i++) {
      try (Cache cache = new Cache()) {
        seconds[i] = secondsToFirstMatch(settings, cache);
      }
    }
    return 1 / Median.of(seconds);
  }

  /** Returns starts per second, after one that filled the cache. */
  public static double withFilledCache(Settings settings) throws IOException, InterruptedException {
    double[] seconds = new double[settings.effort().launches()];
    try (Cache cache = new Cache()) {
      secondsToFirstMatch(settings, cache);
      for (int i = 0; i < seconds.length; i++) {
        seconds[i] = secondsToFirstMatch(settings, cache);
      }
    }
    return 1 / Median.of(seconds);
  }

  private static double secondsToFirstMatch(Settings settings, Cache cache) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Dbelay.tmpdir=" + System.getProperty("belay.tmpdir", System.getProperty("java.io.tmpdir")),
                "-cp",
                System.getProperty("java.class.path"),
                FirstMatch.class.getName(),
                settings.device().id())
            .redirectError(Redirect.INHERIT);
    builder.environment().put("BELAY_CACHE_DIR", cache.folder.resolve("belay").toString());
    // NVRTC keeps results in the driver's cache too, which would make an empty cache of Belay's look faster than it is.
    builder.environment().put("CUDA_CACHE_PATH", cache.folder.resolve("cuda").toString());

    long start = System.nanoTime();
    Process process = builder.start();
    try (BufferedReader output = process.inputReader()) {
      boolean matched = output.lines().anyMatch(FirstMatch.MATCHED::equals);
      long end = System.nanoTime();
      if (process.waitFor() != 0 || !matched) {
        throw new IOException("the timed JVM did not give the right matches; it exited with " + process.exitValue());
      }
      return (end - start) / 1e9;
    }
  }

  /** A temporary folder, so that the user's own cache is neither used nor touched. */
  private static final class Cache implements AutoCloseable {
    final Path folder;

    Cache() throws IOException {
      folder = Files.createTempDirectory("belay-startup");
    }

    @Override
    public void close() throws IOException {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
