package dev.belay.benchmarks.workloads;

import dev.belay.benchmarks.harness.SkippedException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of real data, which belongs to others and is not part of the project. */
record DataFile(String name) {
  private static final String FOLDER_VARIABLE = "BELAY_DATA_DIR";

  void requireAvailable() throws SkippedException {
    if (System.getenv(FOLDER_VARIABLE) == null || !Files.exists(path())) {
      throw new SkippedException("set %s to a folder that holds %s".formatted(FOLDER_VARIABLE, name));
    }
  }

  Path path() {
    return Path.of(System.getenv(FOLDER_VARIABLE), name);
  }
}
