package dev.belay.apps;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The data sets that are kept outside the project. */
public final class RealData {
  private RealData() {}

  /** Returns a file under BELAY_DATA_DIR, or its gzipped form, as in a bundle. Skips the test if there is neither. */
  public static Path realData(String folder, String name) {
    String root = System.getenv("BELAY_DATA_DIR");
    assumeTrue(root != null, "BELAY_DATA_DIR is not set");
    Path plain = Path.of(root, folder, name);
    Path file = Files.exists(plain) ? plain : plain.resolveSibling(name + ".gz");
    assumeTrue(Files.exists(file), "BELAY_DATA_DIR holds no " + folder + "/" + name);
    return file;
  }
}
