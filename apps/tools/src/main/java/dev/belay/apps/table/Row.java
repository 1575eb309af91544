package dev.belay.apps.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One row of a table.
 *
 * @param line the line of the file on which it starts, from 1
 * @param cells the cells, without enclosing quotes or white space
 */
public record Row(long line, List<String> cells) {
  /** Unlike {@link String#strip}, this knows the no-break spaces of web pages. */
  private static final Pattern PADDING = Pattern.compile("^[\\h\\v]++|(?<![\\h\\v])[\\h\\v]++\\z");

  /** Copies the cells, and strips them. */
  public Row {
    cells = List.of(cells.stream().map(Row::strip).toArray(String[]::new));
  }

  /** Returns a cell, or the empty string past the row's end. */
  public String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** Returns the cells much as the file has them, in quotes, for a message. */
  String quote(Separator separator) {
    return Source.quote(String.join(String.valueOf(separator.symbol), cells.subList(0, usedWidth())));
  }

  /** Returns the number of cells without the empty ones at the end, which spreadsheets add. */
  int usedWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  static String strip(String text) {
    return PADDING.matcher(text).replaceAll("");
  }

  /** Returns the commonest number of cells; of two that are as common, the one that comes first. */
  static int usualWidth(List<Row> rows) {
    var counts = rows.stream().collect(groupingBy(row -> row.cells.size(), LinkedHashMap::new, counting()));
    return counts.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey).orElse(0);
  }

  /** Returns whether more than half of some rows or lines pass the test. */
  static <T> boolean most(List<T> rows, Predicate<T> test) {
    return 2 * rows.stream().filter(test).count() > rows.size();
  }
}
