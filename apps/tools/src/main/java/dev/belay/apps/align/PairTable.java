package dev.belay.apps.align;

import java.util.regex.Pattern;

/** Formats results as tab-separated rows, escaped so that no input can add a cell or run as a spreadsheet formula. */
public final class PairTable {
  private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*+[-+=@\\uFF0D\\uFF0B\\uFF1D\\uFF20]");

  /**
   * Ids such as -17 or @name. They call no function, and are left alone because an escaped id no longer matches its row
   * in the input.
   */
  private static final Pattern HARMLESS_ID = Pattern.compile("[-+@][\\w.]*");

  private static final Pattern NEEDS_QUOTES = Pattern.compile("^\"|[\\t\\n\\r]");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\t\\n\\r]]");
  private static final String REPLACEMENT_CHARACTER = "\uFFFD";

  private PairTable() {}

  /** Returns the two ids and the score, with a line end. */
  static String row(Pair pair) {
    return idsAndScore(pair) + '\n';
  }

  /** Returns the two ids, the score and the two labels, with a line end. */
  static String rowWithLabels(Pair pair) {
    return idsAndScore(pair) + '\t' + labelCells(pair) + '\n';
  }

  /** Returns the two labels. */
  static String labelCells(Pair pair) {
    return labelCell(pair.leftLabel()) + '\t' + labelCell(pair.rightLabel());
  }

  /** Returns the cell for an id. */
  public static String idCell(String id) {
    return quoted(guardedId(id));
  }

  /** Returns an id as a reader of the table will find it. */
  static String guardedId(String id) {
    return HARMLESS_ID.matcher(id).matches() ? id : guarded(id);
  }

  private static String idsAndScore(Pair pair) {
    return idCell(pair.leftId()) + '\t' + idCell(pair.rightId()) + '\t' + pair.scoreText();
  }

  private static String labelCell(String label) {
    return quoted(guarded(UNPRINTABLE.matcher(label).replaceAll(REPLACEMENT_CHARACTER)));
  }

  /** Spreadsheets take a cell that starts with an apostrophe as text. */
  private static String guarded(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  private static String quoted(String text) {
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
