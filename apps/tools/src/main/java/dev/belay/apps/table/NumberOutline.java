package dev.belay.apps.table;

import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * As {@link Outline}, for rows that end in a number. A row that may be damaged data counts as data, so that it is
 * refused rather than skipped.
 */
final class NumberOutline {
  /** As numbers, dates and times do. */
  private static final Predicate<String> STARTS_WITH_DIGIT =
      Pattern.compile("^[^\\p{L}\\p{Nd}]{0,2}\\p{Nd}").asPredicate();

  /** What programs write where they have no number. It is neither a comment nor a header. */
  private static final Predicate<String> NO_VALUE =
      Pattern.compile("#(N/A|[A-Z/0]+[!?])|(?i:n/?a|nan|null|none|[-+]?inf(inity)?)|[-?.]").asMatchPredicate();

  private final Source source;
  private final Separator separator;
  private final List<Row> rows;
  private final SortedSet<Long> commentLines = new TreeSet<>();
  private final int columns;
  private final boolean rowsStartWithDigit;

  NumberOutline(Source source, Separator separator, List<Row> rows) {
    this.source = source;
    this.separator = separator;
    this.rows = rows.stream().filter(row -> !isComment(row)).toList();
    rows.stream().filter(NumberOutline::isComment).forEach(row -> commentLines.add(row.line()));
    List<Row> likelyData =
        this.rows.stream()
            .map(row -> new Row(row.line(), row.cells().subList(0, row.usedWidth())))
            .filter(row -> startsWithDigit(row) || endsInNumber(row))
            .toList();
    columns = Outline.usualWidth(likelyData);
    rowsStartWithDigit = 2 * likelyData.stream().filter(NumberOutline::startsWithDigit).count() > likelyData.size();
  }

  /** In a series the place of a row matters, so an empty one is not passed over. */
  Table toTable(boolean isSeries) {
    int start =
        IntStream.range(0, Math.min(rows.size(), Outline.MAX_TITLE_ROWS + 2))
            .filter(i -> mayBeData(rows.get(i)))
            .findFirst()
            .orElseThrow(() -> source.error("no row near the top ends in a plain number such as 4 or 3.5"));
    List<Row> body = rows.subList(start, rows.size());
    Optional<Row> header = start > 0 ? asHeader(rows.get(start - 1), body.get(0)) : Optional.empty();
    body.forEach(this::requireUsualForm);
    if (isSeries) {
      reportGaps(header, body);
    }
    return new Table(source, separator, rows.subList(0, header.isPresent() ? start - 1 : start), header, body, columns);
  }

  private boolean mayBeData(Row row) {
    if (hasOnlyNumbersFrom(0, row) || (columns == 1 && row.usedWidth() == 1 && NO_VALUE.test(row.cell(0)))) {
      return true;
    }
    if (row.usedWidth() != columns) {
      // Such as a date without its value.
      return row.usedWidth() < columns && rowsStartWithDigit && startsWithDigit(row);
    }
    // "Sunspots 2008" is a title, but "O.5 2 3" a slip of the finger.
    return rowsStartWithDigit ? startsWithDigit(row) || (columns > 2 && hasOnlyNumbersFrom(1, row)) : endsInNumber(row);
  }

  /** Between spaces, a name may be several words. Elsewhere, a header of another width shows a misreading. */
  private Optional<Row> asHeader(Row above, Row first) {
    int names = above.usedWidth();
    if (names == columns || (separator == Separator.SPACE && names > columns)) {
      return Optional.of(above);
    }
    if (separator != Separator.SPACE && names > 1 && above.line() + 1 == first.line()) {
      throw source.error(
          above.line(),
          ("the header has " + names + " names, but most rows have " + columns + " cells;")
              + " if this is a title, put a blank line below it");
    }
    return Optional.empty();
  }

  private void requireUsualForm(Row row) {
    int width = row.usedWidth();
    String text = Source.quote(row.text(separator));
    if (width != columns) {
      String cells = width == 1 ? "1 cell" : width + " cells";
      throw source.error(row.line(), text + " has " + cells + ", but most rows have " + columns);
    }
    // Such as a row of totals, whose last cell alone would pass.
    if (rowsStartWithDigit && !startsWithDigit(row)) {
      throw source.error(row.line(), text + " does not start with a number, as the other rows do");
    }
  }

  /** In a single column, a missing value looks like an empty line. Doubled line ends put one after every row. */
  private void reportGaps(Optional<Row> header, List<Row> body) {
    long[] lines = body.stream().mapToLong(Row::line).toArray();
    int spacing = IntStream.range(1, lines.length).allMatch(i -> lines[i] - lines[i - 1] > 1) ? 2 : 1;
    if (columns == 1 && header.isPresent() && isGap(header.get().line() + spacing, lines[0])) {
      source.warn(header.get().line() + spacing, "the line is empty, so the series starts on line " + lines[0]);
    }
    for (int i = 1; i < lines.length; i++) {
      long expected = lines[i - 1] + spacing;
      if (isGap(expected, lines[i])) {
        if (columns == 1) {
          throw source.error(expected, "the value is missing; fill it in, or remove the empty line");
        }
        source.warn(expected, "the row is empty, so those around it are taken as consecutive");
        return;
      }
    }
  }

  private boolean isGap(long expectedLine, long line) {
    return expectedLine < line && commentLines.subSet(expectedLine, line).isEmpty();
  }

  private static boolean isComment(Row row) {
    return row.cell(0).startsWith("#") && !NO_VALUE.test(row.cell(0));
  }

  private static boolean startsWithDigit(Row row) {
    return STARTS_WITH_DIGIT.test(row.cell(0));
  }

  private static boolean endsInNumber(Row row) {
    return NumberColumn.isNumber(row.cell(row.usedWidth() - 1));
  }

  private static boolean hasOnlyNumbersFrom(int column, Row row) {
    return row.cells().stream().skip(column).allMatch(cell -> cell.isEmpty() || NumberColumn.isNumber(cell));
  }
}
