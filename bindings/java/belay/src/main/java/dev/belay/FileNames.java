package dev.belay;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;

/** Paths as the operating system knows them. */
final class FileNames {
  static final boolean ON_WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private FileNames() {}

  /**
   * Returns, as a C string, the bytes by which the JVM itself would open the file; on Windows, its name in UTF-8.
   *
   * <p>The bytes come from the path's URI, which escapes them one by one. The path's string would not do, since they
   * are in the locale's encoding, or in none if they came from listing a folder. The URI is also absolute, so a
   * relative path is resolved as the JVM does it, against {@code user.dir}.
   */
  static byte[] encode(Path file) {
    if (Objects.requireNonNull(file, "file").getFileSystem() != FileSystems.getDefault()) {
      throw new IllegalArgumentException(
          "%s is in a %s file system, and Belay can open files only in the default one; copy it from or to there"
              .formatted(file, file.getFileSystem().provider().getScheme()));
    }
    if (ON_WINDOWS) {
      return (file.toAbsolutePath() + "\0").getBytes(StandardCharsets.UTF_8);
    }
    String escaped = file.toUri().getRawPath();
    // A folder's URI gains a slash.
    int end = escaped.length() > 1 && escaped.endsWith("/") ? escaped.length() - 1 : escaped.length();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(end + 1);
    int at = 0;
    while (at < end) {
      if (escaped.charAt(at) == '%') {
        bytes.write(HexFormat.fromHexDigits(escaped, at + 1, at + 3));
        at += 3;
      } else {
        bytes.write(escaped.charAt(at++));
      }
    }
    bytes.write(0);
    return bytes.toByteArray();
  }
}
