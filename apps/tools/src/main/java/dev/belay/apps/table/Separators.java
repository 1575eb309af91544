package dev.belay.apps.table;

import static dev.belay.apps.table.Separator.COMMA;
import static dev.belay.apps.table.Separator.SEMICOLON;
import static dev.belay.apps.table.Separator.SPACE;
import static dev.belay.apps.table.Separator.TAB;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Detects a table's separator from its first lines. A later line with another is refused when it is read. */
final class Separators {
  private static final int MAX_LINES = 2000;
  private static final Predicate<String> ENDS_IN_NUMBER =
      Pattern.compile("(^|[\\s,;\"])[^\\s\\w]?[0-9.]++([eE][-+]?[0-9]++)?[\\s,;\"]*+$").asPredicate();
  private static final Pattern SPACED_THOUSANDS = Pattern.compile("(^|\t)-?[0-9]{1,3} [0-9]{3}([.,][0-9]+)?(\t|$)");

  private Separators() {}

  /** Returns the separator found in the most lines, followed by any found in more than half as many. */
  static List<Separator> ofText(String text) {
    List<String> lines = text.lines().filter(line -> !line.isEmpty()).limit(MAX_LINES).map(Separators::mask).toList();
    ToLongFunction<Separator> count = separator -> lines.stream().filter(separator::isIn).count();
    List<Separator> all = Stream.of(TAB, COMMA, SEMICOLON).sorted(Comparator.comparingLong(count).reversed()).toList();
    long most = count.applyAsLong(all.get(0));
    List<Separator> likely = all.stream().filter(separator -> 2 * count.applyAsLong(separator) > most).toList();
    // Text is full of commas and semicolons, but nobody has tabs in most rows by chance.
    return likely.contains(TAB) ? List.of(TAB) : likely;
  }

  /** Among numbers, a comma may be a decimal mark and a space may be padding. */
  static Separator ofNumbers(Source source, String text, boolean mayBeOneColumn) {
    List<String> lines = text.lines().map(Row::strip).toList();
    List<String> data = sample(lines, ENDS_IN_NUMBER);
    // A table with text in its last column will be refused, and its message should quote a cell, not a line.
    List<String> rows = data.isEmpty() ? sample(lines, line -> !line.isEmpty()) : data;
    if (Row.most(rows, SEMICOLON::isIn)) {
      return SEMICOLON;
    }
    // Programs separate numbers by any mixture of spaces and tabs, but a spreadsheet's "1 234" is one number.
    if (Row.most(rows, row -> !isOneNumber(row) && Stream.of(row.split("[ \t]+")).allMatch(Separators::isOneNumber))) {
      return rows.stream().filter(TAB::isIn).anyMatch(SPACED_THOUSANDS.asPredicate()) ? TAB : SPACE;
    }
    Separator found = Stream.of(TAB, COMMA).filter(symbol -> Row.most(rows, symbol::isIn)).findFirst().orElse(SPACE);
    List<String> withComma = rows.stream().filter(COMMA::isIn).toList();
    boolean mayBeMark = found == COMMA && withComma.stream().allMatch(Separators::mayHaveDecimalComma);
    return mayBeOneColumn && mayBeMark && !countsUp(withComma) ? decideByHeader(source, lines) : found;
  }

  private static List<String> sample(List<String> lines, Predicate<String> test) {
    Stream<String> chosen = lines.stream().filter(line -> !line.startsWith("#") && test.test(line));
    return chosen.limit(MAX_LINES).map(Separators::mask).toList();
  }

  /** Hides what is in quotes. */
  private static String mask(String line) {
    return line.replaceAll("\"[^\"]*\"", "\"\"");
  }

  private static boolean isOneNumber(String word) {
    return NumberColumn.isNumber(word) && !word.startsWith(",") && !word.endsWith(",");
  }

  /** Whether the row ends in a number whose comma could be a decimal mark, as in "Jan 5,0". */
  private static boolean mayHaveDecimalComma(String row) {
    int lastWord = row.lastIndexOf(' ') + 1;
    return row.indexOf(',') >= lastWord && isOneNumber(row.substring(lastWord));
  }

  /** "1700,5", "1701,11" and "1702,16" are years and their values. */
  private static boolean countsUp(List<String> rows) {
    if (rows.size() < 3 || !rows.stream().allMatch(row -> row.matches("[0-9]{1,18},[0-9]+"))) {
      return false;
    }
    long[] times = rows.stream().mapToLong(row -> Long.parseLong(row.split(",")[0])).toArray();
    long step = times[1] - times[0];
    return step > 0 && IntStream.range(1, times.length).allMatch(i -> times[i] - times[i - 1] == step);
  }

  /** "58,3" is two cells below "day,level", and one below "level". */
  private static Separator decideByHeader(Source source, List<String> lines) {
    int above = (int) lines.stream().takeWhile(line -> !mayHaveDecimalComma(line) && !isOneNumber(line)).count();
    if (above == 0 || lines.get(above - 1).isEmpty()) {
      String remedy = "add a header just above, or write decimal points";
      throw source.error(above + 1, "a comma here could be a separator or a decimal mark; " + remedy);
    }
    if (COMMA.isIn(mask(lines.get(above - 1)))) {
      return COMMA;
    }
    source.warn(above, "this header has no comma, so the commas below it are read as decimal marks");
    return SPACE;
  }
}
