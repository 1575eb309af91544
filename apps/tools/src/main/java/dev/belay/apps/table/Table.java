package dev.belay.apps.table;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table that has been read.
 *
 * @param source the file, for messages about its cells
 * @param separator what it was split at, which tells whether a comma in a cell can be a decimal one
 * @param title the rows above the table
 * @param header the names of the columns, if it has any
 * @param rows the data: at least one row, and none that is blank
 * @param columns the width; no row has anything beyond it
 */
public record Table(
    Source source, Separator separator, List<Row> title, Optional<Row> header, List<Row> rows, int columns) {

  /** Returns the table with its first row taken as its header. Refuses a table of one row. */
  public Table withFirstRowAsHeader() {
    if (rows.size() == 1) {
      throw source.error(rows.get(0).line(), "there is a header, but no row below it");
    }
    return new Table(source, separator, title, Optional.of(rows.get(0)), rows.subList(1, rows.size()), columns);
  }

  /** Returns the first column whose name passes the test. */
  public OptionalInt findColumn(Predicate<String> name) {
    return header.stream()
        .flatMapToInt(names -> IntStream.range(0, columns).filter(column -> name.test(names.cell(column))))
        .findFirst();
  }
}
