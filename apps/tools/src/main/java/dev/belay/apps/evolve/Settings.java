package dev.belay.apps.evolve;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Everything that determines a run's results, and so must be the same when it resumes. */
public final class Settings {
  private static final int DIGEST_BYTES = 8;

  private final Map<String, String> values = new LinkedHashMap<>();

  /** Starts with the app's name and the seed. */
  public Settings(String app, RunOptions options) {
    with("app", app).with("--seed", options.seed);
  }

  /** Adds a flag. */
  public Settings with(String flag, Object value) {
    values.put(flag, String.valueOf(value));
    return this;
  }

  /** Adds a digest of some numbers, which does not depend on their file's name or form. */
  public Settings withRows(String what, double[][] rows) {
    MessageDigest digest = sha256();
    for (double[] row : rows) {
      ByteBuffer bytes = ByteBuffer.allocate(row.length * Double.BYTES);
      bytes.asDoubleBuffer().put(row);
      digest.update(bytes);
    }
    return with(what, rows.length + " with digest " + HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES));
  }

  /** Returns each name and value, in the order in which they were added. */
  Map<String, String> values() {
    return values;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }
}
