package dev.belay.apps.table;

import static java.util.Objects.requireNonNullElse;

import dev.belay.cli.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Splits text into rows at a given separator, and leaves out the blank ones. */
record Splitter(Source source, String text, Separator separator) {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"(?!\\S)|\\S+");
  private static final Predicate<String> IS_QUOTED = Pattern.compile("\".*\"").asMatchPredicate();
  private static final Predicate<String> NEEDS_QUOTES = Pattern.compile("\"[^\",;]*+[\",;].*\"").asMatchPredicate();

  List<Row> split() {
    if (separator == Separator.SPACE) {
      String[] lines = text.split("\n");
      return IntStream.range(0, lines.length)
          .mapToObj(i -> new Row(i + 1, words(lines[i])))
          .filter(row -> row.usedWidth() > 0)
          .toList();
    }
    return separator == Separator.TAB && text.contains("\"") ? splitTabsWithQuotes() : parse('"');
  }

  private static List<String> words(String line) {
    Stream<String> words = WORD.matcher(line).results().map(word -> requireNonNullElse(word.group(1), word.group()));
    return words.filter(word -> !Row.strip(word).isEmpty()).toList();
  }

  /** In plain TSV a quote is a character like any other, but spreadsheets and data frames quote TSV as they do CSV. */
  private List<Row> splitTabsWithQuotes() {
    List<Row> plain = parse(null);
    if (IntStream.range(0, Row.usualWidth(plain)).anyMatch(i -> Row.most(plain, row -> IS_QUOTED.test(row.cell(i))))) {
      return parse('"');
    }
    try {
      List<Row> quoted = parse('"');
      // Fewer rows mean that a cell holds a line break, or that two stray quotes have swallowed the rows between them.
      boolean neededQuotes =
          quoted.size() == plain.size() && plain.stream().flatMap(row -> row.cells().stream()).anyMatch(NEEDS_QUOTES);
      return neededQuotes || irregularRows(quoted) < irregularRows(plain) ? quoted : plain;
    } catch (InputException notQuoted) {
      return plain;
    }
  }

  private List<Row> parse(Character quote) {
    CSVFormat.Builder format = CSVFormat.DEFAULT.builder().setDelimiter(separator.symbol).setQuote(quote);
    format.setIgnoreSurroundingSpaces(true).setIgnoreEmptyLines(false); // Skipping lines would break the line numbers.
    List<Row> rows = new ArrayList<>();
    long line = 1;
    try (CSVParser parser = CSVParser.parse(text, format.get())) {
      for (CSVRecord record : parser) {
        rows.add(new Row(line, record.toList()));
        line = parser.getCurrentLineNumber() + 1;
      }
    } catch (IOException | UncheckedIOException e) {
      throw source.error(
          line, "a quoted cell does not end at its closing quote, or has none; inside quotes, write a quote as \"\"");
    }
    rows.removeIf(row -> row.usedWidth() == 0);
    return rows;
  }

  private static long irregularRows(List<Row> rows) {
    int usual = Row.usualWidth(rows);
    return rows.stream().filter(row -> row.cells().size() != usual).count();
  }
}
