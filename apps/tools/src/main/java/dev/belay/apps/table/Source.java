package dev.belay.apps.table;

import dev.belay.cli.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An input file, which makes all errors and warnings about it.
 *
 * @param path the file
 * @param warnings takes each message about something that was skipped or assumed
 */
public record Source(Path path, Consumer<String> warnings) {
  private static final int MAX_QUOTED_CODE_POINTS = 60;

  /** Returns the start of a text from the file, in quotes, for a message. */
  public static String quote(String text) {
    boolean fits = text.codePointCount(0, text.length()) <= MAX_QUOTED_CODE_POINTS;
    return "'" + (fits ? text : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_CODE_POINTS)) + "...") + "'";
  }

  /** Runs a reader on the file, and reports running out of memory as an input error. */
  public <T> T readWith(Function<Source, T> reader) {
    try {
      return reader.apply(this);
    } catch (OutOfMemoryError e) {
      throw error("the file does not fit Java's heap; use a smaller one, or set JDK_JAVA_OPTIONS=-Xmx<size>");
    }
  }

  /** Returns an error about the whole file. */
  public InputException error(String cause) {
    return new InputException(path + ": " + cause);
  }

  /** Returns an error about one line. */
  public InputException error(long line, String cause) {
    return new InputException(path + ", line " + line + ": " + cause);
  }

  /** Warns about the whole file. */
  public void warn(String message) {
    warnings.accept(path + ": " + message);
  }

  /** Warns about one line. */
  public void warn(long line, String message) {
    warnings.accept(path + ", line " + line + ": " + message);
  }

  /** Warns once about rows that have something in common, if there are any. */
  public void warn(List<Row> rows, String message) {
    if (!rows.isEmpty()) {
      String others = rows.size() > 1 ? " and " + (rows.size() - 1) + " more" : "";
      warnings.accept(path + ", line " + rows.get(0).line() + others + ": " + message);
    }
  }
}
