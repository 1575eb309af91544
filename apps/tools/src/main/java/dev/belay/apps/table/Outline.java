package dev.belay.apps.table;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the title, the header and the body among a file's rows, and checks that the body is rectangular. */
final class Outline {
  private static final int MAX_ROWS_ABOVE = 21;

  private Outline() {}

  static Table of(Splitter splitter, Schema schema) {
    Source source = splitter.source();
    List<Row> rows = splitter.split();
    // A comment starts with "# ". A bare '#' is not enough: the fragment of an IRI starts with one.
    Predicate<Row> mayBeData = row -> row.usedWidth() >= schema.minColumns() && !row.cell(0).startsWith("# ");
    Optional<Row> header = firstNearTop(rows, schema::isHeader);
    Row first =
        header
            .or(() -> firstNearTop(rows, mayBeData))
            .orElseThrow(() -> source.error("no row near the top holds " + schema.rowContents()));
    int start = rows.indexOf(first);

    // A title may hold separators, but then only a blank line or its width tells it from data.
    Row above = rows.get(Math.max(start - 1, 0));
    if (above.line() + 1 == first.line() && mayBeData.test(above) && above.usedWidth() >= first.usedWidth()) {
      String remedy = "put a blank line below a title, or a header above the first row of data";
      throw source.error(
          first.line(), "this looks like a header, but line " + above.line() + " looks like data; " + remedy);
    }

    List<Row> rest = rows.subList(start, rows.size());
    int stated = header.isPresent() ? first.cells().size() : Row.usualWidth(rest);
    int used = rest.stream().mapToInt(Row::usedWidth).max().orElseThrow();
    int columns = Math.max(schema.minColumns(), Math.min(stated, used));
    Table whole = new Table(source, splitter.separator(), rows.subList(0, start), Optional.empty(), rest, columns);
    Table table = header.isPresent() ? whole.withFirstRowAsHeader() : whole;
    table.rows().forEach(row -> requireWidth(table, schema, row));
    return table;
  }

  static Optional<Row> firstNearTop(List<Row> rows, Predicate<Row> test) {
    return rows.stream().limit(MAX_ROWS_ABOVE + 1).filter(test).findFirst();
  }

  /** Below a header, a row may leave out its last cells. With none, a short row may be the only one that is right. */
  private static void requireWidth(Table table, Schema schema, Row row) {
    int width = row.cells().size();
    Separator separator = table.separator();
    if (width < schema.minColumns()) {
      String expected = "expected " + schema.rowContents() + ", separated by a " + separator;
      throw table.source().error(row.line(), expected + ", but found " + row.quote(separator));
    }
    if (row.usedWidth() > table.columns() || (width < table.columns() && table.header().isEmpty())) {
      String found = row.quote(separator) + " has " + width + " cells, but the table has " + table.columns();
      String remedy = "a cell that holds a " + separator + " must be in double quotes";
      throw table.source().error(row.line(), found + " columns; " + remedy);
    }
  }
}
