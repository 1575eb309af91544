package dev.belay.apps.table;

import dev.belay.cli.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Splits text into rows at a given separator, leaving out blank ones, and decides what its quotes mean. */
final class Splitter {
  private static final char QUOTE = '"';
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"(?!\\S)|\\S+");

  private final Source source;
  private final String text;
  private final Separator separator;

  Splitter(Source source, String text, Separator separator) {
    this.source = source;
    this.text = text;
    this.separator = separator;
  }

  List<Row> split() {
    if (separator == Separator.SPACE) {
      return splitAtBlanks();
    }
    return separator == Separator.TAB && text.indexOf(QUOTE) >= 0 ? splitTabsWithQuotes() : parse(true);
  }

  private List<Row> splitAtBlanks() {
    List<Row> rows = new ArrayList<>();
    long line = 1;
    for (String words : text.split("\n")) {
      List<String> cells =
          WORD.matcher(words)
              .results()
              .map(word -> strip(word.group(1) != null ? word.group(1) : word.group()))
              .filter(cell -> !cell.isEmpty())
              .toList();
      if (!cells.isEmpty()) {
        rows.add(new Row(line, cells));
      }
      line++;
    }
    return rows;
  }

  /**
   * In plain TSV a quote is a character like any other, but spreadsheets and data frames write TSV with the quoting of
   * CSV. Quotes are taken as quoting only where the file shows that they are.
   */
  private List<Row> splitTabsWithQuotes() {
    List<Row> literal = parse(false);
    if (hasEnclosedColumn(literal)) {
      return parse(true);
    }
    List<Row> quoted;
    try {
      quoted = parse(true);
    } catch (InputException notQuoting) {
      return literal;
    }
    if (!widths(literal).equals(widths(quoted))) {
      // Either a cell holds a tab or a line break, or two stray quotes have swallowed the rows between them.
      return irregularRows(quoted) < irregularRows(literal) ? quoted : literal;
    }
    return literal.stream().flatMap(row -> row.cells().stream()).anyMatch(Splitter::neededQuotes) ? quoted : literal;
  }

  private List<Row> parse(boolean quoting) {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(separator.symbol)
            .setQuote(quoting ? Character.valueOf(QUOTE) : null)
            .setIgnoreSurroundingSpaces(true)
            .setIgnoreEmptyLines(false) // Skipping them here would put the count of lines out.
            .get();
    List<Row> rows = new ArrayList<>();
    long line = 1;
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        Row row = new Row(line, record.stream().map(Splitter::strip).toList());
        if (row.usedWidth() > 0) {
          rows.add(row);
        }
        line = parser.getCurrentLineNumber() + 1;
      }
    } catch (IOException | UncheckedIOException e) {
      throw source.error(
          line, "a quoted cell does not end at its closing quote, or has none; inside quotes, write a quote as \"\"");
    }
    return rows;
  }

  /** Whether some column is in quotes in most rows, as when a program quotes all text below a title. */
  private static boolean hasEnclosedColumn(List<Row> rows) {
    return IntStream.range(0, Outline.usualWidth(rows))
        .anyMatch(column -> 2 * rows.stream().filter(row -> isEnclosed(row.cell(column))).count() > rows.size());
  }

  /** Whether the cell is in quotes for one of the reasons that a spreadsheet has. */
  private static boolean neededQuotes(String cell) {
    return isEnclosed(cell) && cell.substring(1, cell.length() - 1).chars().anyMatch(c -> "\",;".indexOf(c) >= 0);
  }

  private static boolean isEnclosed(String cell) {
    return cell.length() >= 2 && cell.charAt(0) == QUOTE && cell.charAt(cell.length() - 1) == QUOTE;
  }

  private static List<Integer> widths(List<Row> rows) {
    return rows.stream().map(row -> row.cells().size()).toList();
  }

  private static long irregularRows(List<Row> rows) {
    int usual = Outline.usualWidth(rows);
    return rows.stream().filter(row -> row.cells().size() != usual).count();
  }

  /** Unlike {@link String#strip}, also removes the no-break spaces of web pages. */
  static String strip(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isPadding(cell.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }
}
