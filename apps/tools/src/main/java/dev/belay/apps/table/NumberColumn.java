package dev.belay.apps.table;

import dev.belay.cli.InputException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads columns of numbers, which may have decimal points or decimal commas but not both. */
public final class NumberColumn {
  private static final char MINUS_SIGN = '\u2212';
  private static final Pattern NUMBER =
      Pattern.compile("[-+" + MINUS_SIGN + "]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?");

  /** The mark in "1,234" or "1.234" may as well separate thousands. */
  private static final Pattern MAY_BE_THOUSANDS = Pattern.compile("[^0-9.,]?[1-9][0-9]{0,2}[.,][0-9]{3}");

  private record Cell(long line, String text) {}

  private final Table table;
  private final List<Row> rows;
  private final int[] columns;
  private final String what;

  private NumberColumn(Table table, List<Row> rows, int[] columns, String what) {
    this.table = table;
    this.rows = rows;
    this.columns = columns;
    this.what = what;
  }

  /** Returns whether the cell is written as a number, with either decimal mark. */
  public static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  /**
   * Returns the column's finite number in each of some rows of a table.
   *
   * @param what what a cell holds, for messages: "the rating"
   * @throws InputException if a cell is no number, or could be either of two
   */
  public static double[] read(Table table, List<Row> rows, int column, String what) {
    NumberColumn numbers = new NumberColumn(table, rows, new int[] {column}, what);
    double[] values = numbers.cells().mapToDouble(numbers::parse).toArray();
    numbers.requireOneMeaning();
    return values;
  }

  /** As {@link #read}, for every cell of a table, row by row. All columns share one decimal mark. */
  public static double[][] readAll(Table table, String what) {
    NumberColumn numbers = new NumberColumn(table, table.rows(), IntStream.range(0, table.columns()).toArray(), what);
    double[][] values =
        table.rows().stream()
            .map(row -> numbers.cellsOf(row).mapToDouble(numbers::parse).toArray())
            .toArray(double[][]::new);
    numbers.requireOneMeaning();
    return values;
  }

  private double parse(Cell cell) {
    if (!isNumber(cell.text())) {
      throw error(cell, "is not a plain number such as 4 or 3.5");
    }
    double value = Double.parseDouble(cell.text().replace(',', '.').replace(MINUS_SIGN, '-'));
    if (Double.isInfinite(value)) {
      throw error(cell, "is too large");
    }
    return value;
  }

  private void requireOneMeaning() {
    Optional<Cell> withPoint = cellsWith(".").findFirst();
    Optional<Cell> withComma = cellsWith(",").findFirst();
    if (withPoint.isPresent() && withComma.isPresent()) {
      throw error(withComma.get(), "has a comma, but line " + withPoint.get().line() + " has a point; use only one");
    }
    withComma.ifPresent(cell -> requireDecimalMark(cell, ","));
    // Tables get semicolons where the comma is the decimal mark, and there a point separates thousands.
    if (table.separator() == Separator.SEMICOLON) {
      withPoint.ifPresent(cell -> requireDecimalMark(cell, "."));
    }
  }

  /** One cell such as "3,5" settles what the mark means in all of them. */
  private void requireDecimalMark(Cell first, String mark) {
    if (cellsWith(mark).map(Cell::text).allMatch(MAY_BE_THOUSANDS.asMatchPredicate())) {
      String text = first.text();
      throw error(first, "could mean two things; write " + text.replace(mark, "") + " or " + text + "0");
    }
  }

  private Stream<Cell> cellsWith(String mark) {
    return cells().filter(cell -> cell.text().contains(mark));
  }

  private Stream<Cell> cells() {
    return rows.stream().flatMap(this::cellsOf);
  }

  private Stream<Cell> cellsOf(Row row) {
    return IntStream.of(columns).mapToObj(column -> new Cell(row.line(), row.cell(column)));
  }

  private InputException error(Cell cell, String cause) {
    return table.source().error(cell.line(), what + " " + Source.quote(cell.text()) + " " + cause);
  }
}
