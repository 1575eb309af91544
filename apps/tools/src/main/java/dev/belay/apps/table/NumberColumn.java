package dev.belay.apps.table;

import dev.belay.cli.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Reads columns of numbers, which may have decimal points or decimal commas but not both. */
public final class NumberColumn {
  private static final char MINUS_SIGN = '\u2212';
  private static final Pattern NUMBER =
      Pattern.compile("[-+" + MINUS_SIGN + "]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?");

  /** The mark in "1,234" or "1.234" could be a thousands separator, unless another cell is like "3,5". */
  private static final Pattern MAY_BE_THOUSANDS = Pattern.compile("[^0-9.,]?[1-9][0-9]{0,2}[.,][0-9]{3}");

  private record Cell(Table table, Row row, String what, String text) {
    InputException error(String cause) {
      return table.source().error(row.line(), what + " " + Source.quote(text) + " " + cause);
    }

    double value() {
      if (!isNumber(text)) {
        throw error("is not a plain number such as 4 or 3.5");
      }
      double value = Double.parseDouble(text.replace(',', '.').replace(MINUS_SIGN, '-'));
      if (Double.isInfinite(value)) {
        throw error("is too large");
      }
      return value;
    }
  }

  private NumberColumn() {}

  /** Returns whether the cell is written as a number, with either decimal mark. */
  public static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  /**
   * Returns the column's finite number in each of some rows of a table.
   *
   * @param what what a cell holds, for messages: "the rating"
   * @throws InputException if a cell is not a number, or is ambiguous
   */
  public static double[] read(Table table, List<Row> rows, int column, String what) {
    return values(table, rows.stream().map(row -> new Cell(table, row, what, row.cell(column))).toList());
  }

  /** As {@link #read}, for every cell of a table of numbers, row by row. All columns share one decimal mark. */
  public static double[][] readAll(Table table, String what) {
    List<Cell> cells = new ArrayList<>();
    table.rows().forEach(row -> row.cells().forEach(text -> cells.add(new Cell(table, row, what, text))));
    double[] all = values(table, cells);
    double[][] rows = new double[table.rows().size()][];
    Arrays.setAll(rows, i -> Arrays.copyOfRange(all, i * table.columns(), (i + 1) * table.columns()));
    return rows;
  }

  private static double[] values(Table table, List<Cell> cells) {
    double[] values = cells.stream().mapToDouble(Cell::value).toArray();
    List<Cell> points = cells.stream().filter(cell -> cell.text.contains(".")).toList();
    List<Cell> commas = cells.stream().filter(cell -> cell.text.contains(",")).toList();
    if (!points.isEmpty() && !commas.isEmpty()) {
      throw commas.get(0).error("has a comma, but line " + points.get(0).row.line() + " has a point; use one mark");
    }
    // Locales with a decimal comma separate cells with semicolons, and thousands with points.
    List<Cell> doubtful = commas.isEmpty() && table.separator() == Separator.SEMICOLON ? points : commas;
    if (!doubtful.isEmpty() && doubtful.stream().allMatch(cell -> MAY_BE_THOUSANDS.matcher(cell.text).matches())) {
      String text = doubtful.get(0).text;
      String remedy = "write " + text.replaceAll("[.,]", "") + " or " + text + "0";
      throw doubtful.get(0).error("could mean two things, since its mark may separate thousands; " + remedy);
    }
    return values;
  }
}
