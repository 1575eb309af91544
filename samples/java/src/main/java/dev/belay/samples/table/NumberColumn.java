package dev.belay.samples.table;

import dev.belay.samples.cli.InputException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a column of numbers, which may have decimal points or decimal commas but not both. */
public final class NumberColumn {
  private static final char MINUS_SIGN = '\u2212';
  private static final Pattern NUMBER =
      Pattern.compile("[-+" + MINUS_SIGN + "]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?");

  /** The mark in "1,234" or "1.234" may as well separate thousands. */
  private static final Pattern MAY_BE_THOUSANDS = Pattern.compile("[^0-9.,]?[1-9][0-9]{0,2}[.,][0-9]{3}");

  private final Table table;
  private final List<Row> rows;
  private final int column;
  private final String what;

  private NumberColumn(Table table, List<Row> rows, int column, String what) {
    this.table = table;
    this.rows = rows;
    this.column = column;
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
    NumberColumn numbers = new NumberColumn(table, rows, column, what);
    double[] values = rows.stream().mapToDouble(numbers::parse).toArray();
    numbers.requireOneMeaning();
    return values;
  }

  private double parse(Row row) {
    String cell = row.cell(column);
    if (!isNumber(cell)) {
      throw error(row, "is not a plain number such as 4 or 3.5");
    }
    double value = Double.parseDouble(cell.replace(',', '.').replace(MINUS_SIGN, '-'));
    if (Double.isInfinite(value)) {
      throw error(row, "is too large");
    }
    return value;
  }

  private void requireOneMeaning() {
    Optional<Row> withPoint = firstWith(".");
    Optional<Row> withComma = firstWith(",");
    if (withPoint.isPresent() && withComma.isPresent()) {
      throw error(withComma.get(), "has a comma, but line " + withPoint.get().line() + " has a point; use only one");
    }
    withComma.ifPresent(row -> requireDecimalMark(row, ","));
    // Tables get semicolons where the comma is the decimal mark, and there a point separates thousands.
    if (table.separator() == Separator.SEMICOLON) {
      withPoint.ifPresent(row -> requireDecimalMark(row, "."));
    }
  }

  /** One cell such as "3,5" settles what the mark means in all of them. */
  private void requireDecimalMark(Row first, String mark) {
    if (rows.stream()
        .map(row -> row.cell(column))
        .filter(cell -> cell.contains(mark))
        .allMatch(MAY_BE_THOUSANDS.asMatchPredicate())) {
      String cell = first.cell(column);
      throw error(first, "could mean two things; write " + cell.replace(mark, "") + " or " + cell + "0");
    }
  }

  private Optional<Row> firstWith(String mark) {
    return rows.stream().filter(row -> row.cell(column).contains(mark)).findFirst();
  }

  private InputException error(Row row, String cause) {
    return table.source().error(row.line(), what + " " + Source.quote(row.cell(column)) + " " + cause);
  }
}
