package dev.belay.apps.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Works out the separator of a table of numbers, where a comma may be a decimal mark and a space may be padding. */
final class NumberSeparator {
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(^|[\\s,;\"])[^\\s\\w]?[0-9.]++([eE][-+]?[0-9]++)?[\\s,;\"]*+$");
  private static final Pattern SPACED_THOUSANDS = Pattern.compile("(^|\t)-?[0-9]{1,3} [0-9]{3}([.,][0-9]+)?(\t|$)");
  private static final Pattern TWO_WHOLE_NUMBERS = Pattern.compile("[0-9]{1,18},[0-9]+");

  /** Of the rows that are looked at. A later one that differs is refused when it is read. */
  private static final int MAX_ROWS = 1000;

  private final Source source;
  private final List<String> lines;

  /** The lines that look like data, with nothing between their quotes. */
  private final List<String> rows;

  NumberSeparator(Source source, String text) {
    this.source = source;
    lines = text.lines().map(Splitter::strip).toList();
    List<String> data = firstLines(ENDS_IN_NUMBER.asPredicate());
    // A table with text in its last column will be refused, and its message should quote a cell, not a line.
    rows = data.isEmpty() ? firstLines(line -> !line.isEmpty()) : data;
  }

  Separator choose(boolean mayBeOneColumn) {
    if (inMostRows(row -> row.contains(";"))) {
      return Separator.SEMICOLON;
    }
    // Programs print numbers with any mixture of spaces and tabs, which a spreadsheet's "1 234" must not pass for.
    if (inMostRows(NumberSeparator::isNumbersBetweenBlanks)) {
      boolean groupsDigits = rows.stream().anyMatch(row -> row.contains("\t") && SPACED_THOUSANDS.matcher(row).find());
      return groupsDigits ? Separator.TAB : Separator.SPACE;
    }
    if (inMostRows(row -> row.contains("\t"))) {
      return Separator.TAB;
    }
    if (!inMostRows(row -> row.contains(","))) {
      return Separator.SPACE;
    }
    List<String> withComma = rows.stream().filter(row -> row.contains(",")).toList();
    boolean ambiguous =
        mayBeOneColumn && withComma.stream().allMatch(NumberSeparator::mayHaveDecimalComma) && !countsUp(withComma);
    return ambiguous ? askHeader() : Separator.COMMA;
  }

  private List<String> firstLines(Predicate<String> test) {
    return lines.stream()
        .filter(line -> !line.startsWith("#") && test.test(line))
        .limit(MAX_ROWS)
        .map(line -> TableReader.QUOTED.matcher(line).replaceAll("\"\""))
        .toList();
  }

  private boolean inMostRows(Predicate<String> test) {
    return 2 * rows.stream().filter(test).count() > rows.size();
  }

  private static boolean isNumbersBetweenBlanks(String row) {
    String[] words = BLANKS.split(row);
    return words.length > 1 && Arrays.stream(words).allMatch(NumberSeparator::isOneNumber);
  }

  private static boolean isOneNumber(String word) {
    return NumberColumn.isNumber(word) && !word.startsWith(",") && !word.endsWith(",");
  }

  private static boolean mayHaveDecimalComma(String row) {
    int lastWord = row.lastIndexOf(' ') + 1;
    return row.indexOf(',') >= lastWord && isOneNumber(row.substring(lastWord));
  }

  /** "1700,5", "1701,11" and "1702,16" are years and their values. */
  private static boolean countsUp(List<String> rows) {
    if (rows.size() < 3 || !rows.stream().allMatch(TWO_WHOLE_NUMBERS.asMatchPredicate())) {
      return false;
    }
    long[] times = rows.stream().mapToLong(row -> Long.parseLong(row.substring(0, row.indexOf(',')))).toArray();
    long step = times[1] - times[0];
    return step > 0 && IntStream.range(1, times.length).allMatch(i -> times[i] - times[i - 1] == step);
  }

  /** "58,3" is two cells below "day,level", and one below "level". */
  private Separator askHeader() {
    int first =
        IntStream.range(0, lines.size())
            .filter(i -> mayHaveDecimalComma(lines.get(i)) || isOneNumber(lines.get(i)))
            .findFirst()
            .orElse(0);
    String above = first > 0 ? lines.get(first - 1) : "";
    if (above.isEmpty()) {
      throw source.error(
          first + 1,
          "a comma here could be a separator or a decimal mark; add a header just above, or write decimal points");
    }
    if (TableReader.QUOTED.matcher(above).replaceAll("").contains(",")) {
      return Separator.COMMA;
    }
    source.warn(first, "this header has no comma, so those below it are read as decimal marks");
    return Separator.SPACE;
  }
}
