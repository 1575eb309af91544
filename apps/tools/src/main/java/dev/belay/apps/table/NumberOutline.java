package dev.belay.apps.table;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** As {@link Outline}, for rows that end in a number. What may be damaged data is refused, rather than skipped. */
final class NumberOutline {
  /** Matches the start of a number, a date or a time. */
  private static final Pattern DIGIT_FIRST = Pattern.compile("[^\\p{L}\\p{Nd}]{0,2}\\p{Nd}");

  /** Placeholders for a missing number. Such a cell is neither a comment nor a header. */
  private static final Predicate<String> NO_VALUE =
      Pattern.compile("#(N/A|[A-Z/0]+[!?])|(?i:n/?a|nan|null|none|[-+]?inf(inity)?)|[-?.]").asMatchPredicate();

  private final Source source;
  private final Separator separator;
  private final List<Row> withComments;
  private final List<Row> rows;
  private final int columns;
  private final boolean rowsStartWithDigit;

  NumberOutline(Splitter splitter) {
    source = splitter.source();
    separator = splitter.separator();
    withComments =
        splitter.split().stream().map(row -> new Row(row.line(), row.cells().subList(0, row.usedWidth()))).toList();
    rows = withComments.stream().filter(row -> !isComment(row)).toList();
    List<Row> likelyData = rows.stream().filter(row -> startsWithDigit(row) || endsInNumber(row)).toList();
    columns = Row.usualWidth(likelyData);
    rowsStartWithDigit = Row.most(likelyData, NumberOutline::startsWithDigit);
  }

  /** In a series a row's position matters, so an empty row is not silently skipped. */
  Table toTable(boolean isSeries) {
    Row first =
        Outline.firstNearTop(rows, this::mayBeData)
            .orElseThrow(() -> source.error("no row near the top ends in a plain number such as 4 or 3.5"));
    int start = rows.indexOf(first);
    Optional<Row> header = start > 0 ? asHeader(rows.get(start - 1), first) : Optional.empty();
    List<Row> body = rows.subList(start, rows.size());
    body.forEach(this::requireUsualForm);
    if (isSeries) {
      reportGaps(header.filter(names -> columns == 1).orElse(first), body);
    }
    return new Table(source, separator, rows.subList(0, header.isPresent() ? start - 1 : start), header, body, columns);
  }

  private boolean mayBeData(Row row) {
    int width = row.usedWidth();
    if (hasOnlyNumbersFrom(0, row) || (columns == 1 && width == 1 && NO_VALUE.test(row.cell(0)))) {
      return true;
    }
    if (!rowsStartWithDigit) {
      return width == columns && endsInNumber(row);
    }
    // A date may lack its value. "Sunspots 2008" is a title, but "O.5 2 3" a typo.
    return startsWithDigit(row) ? width <= columns : width == columns && columns > 2 && hasOnlyNumbersFrom(1, row);
  }

  /**
   * With spaces as separators, a name may be several words. With any other separator, a header of a different width
   * means that the file was misread.
   */
  private Optional<Row> asHeader(Row above, Row first) {
    int names = above.usedWidth();
    if (separator != Separator.SPACE && names != columns && names > 1 && above.line() + 1 == first.line()) {
      String cause = "the header has " + names + " names, but most rows have " + columns + " cells";
      throw source.error(above.line(), cause + "; if this is a title, put a blank line below it");
    }
    return Optional.of(above).filter(row -> separator == Separator.SPACE ? names >= columns : names == columns);
  }

  private void requireUsualForm(Row row) {
    int width = row.usedWidth();
    if (width != columns) {
      String cells = width == 1 ? "1 cell" : width + " cells";
      throw source.error(row.line(), row.quote(separator) + " has " + cells + ", but most rows have " + columns);
    }
    // Such as a row of totals, whose last cell alone would pass.
    if (rowsStartWithDigit && !startsWithDigit(row)) {
      throw source.error(row.line(), row.quote(separator) + " does not start with a number, as the other rows do");
    }
  }

  /** In a single column, a missing value looks like an empty line. Doubled line ends put one after every row. */
  private void reportGaps(Row top, List<Row> body) {
    int step = IntStream.range(1, body.size()).allMatch(i -> body.get(i).line() - body.get(i - 1).line() > 1) ? 2 : 1;
    for (int i = withComments.indexOf(top) + 1; i < withComments.size(); i++) {
      Row above = withComments.get(i - 1);
      Row row = withComments.get(i);
      long expected = above.line() + step;
      if (row.line() <= expected || isComment(above) || isComment(row)) {
        continue;
      }
      if (row == body.get(0)) {
        source.warn(expected, "the line is empty, so the series starts on line " + row.line());
      } else if (columns == 1) {
        throw source.error(expected, "the value is missing; fill it in, or remove the empty line");
      } else {
        source.warn(expected, "the row is empty, so those around it are taken as consecutive");
        return;
      }
    }
  }

  private static boolean isComment(Row row) {
    return row.cell(0).startsWith("#") && !NO_VALUE.test(row.cell(0));
  }

  private static boolean startsWithDigit(Row row) {
    return DIGIT_FIRST.matcher(row.cell(0)).lookingAt();
  }

  private static boolean endsInNumber(Row row) {
    return hasOnlyNumbersFrom(row.usedWidth() - 1, row);
  }

  private static boolean hasOnlyNumbersFrom(int column, Row row) {
    return row.cells().stream().skip(column).allMatch(cell -> cell.isEmpty() || NumberColumn.isNumber(cell));
  }
}
