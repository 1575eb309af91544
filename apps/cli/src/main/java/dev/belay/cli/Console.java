package dev.belay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.regex.Pattern;

/** A program's two outputs: results, and notes about the run. Both are UTF-8 and the same in every locale. */
public final class Console {
  /** Notes quote the user's files, so line breaks and terminal escape codes in them are replaced by spaces. */
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private final PrintWriter results;
  private final PrintWriter notes;

  /** Writes results to {@code out} and notes to {@code err}. */
  public Console(OutputStream out, OutputStream err) {
    results = new PrintWriter(out, false, UTF_8);
    notes = new PrintWriter(err, true, UTF_8);
  }

  /** Prints one line of results. */
  public void result(String format, Object... arguments) {
    results.print(String.format(Locale.ROOT, format, arguments) + "\n");
  }

  /** Prints one line about the device, progress or timing, after the results so far. */
  public void note(String format, Object... arguments) {
    results.flush();
    notes.println(UNPRINTABLE.matcher(String.format(Locale.ROOT, format, arguments)).replaceAll(" "));
  }

  /** Prints a note about something that the user may want to correct. */
  public void warning(String message) {
    note("warning: %s", message);
  }

  /** Prints a note about why the program fails. */
  public void error(String message) {
    note("error: %s", message);
  }

  /** Returns the writer behind {@link #result}. */
  public PrintWriter resultWriter() {
    return results;
  }

  /** Returns whether all results could be written. */
  public boolean flushResults() {
    return !results.checkError();
  }
}
