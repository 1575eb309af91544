package dev.belay.apps.align;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.cli.InputException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A table in which each row is a record of its own, whatever its id.
 *
 * @param ids one for each row
 * @param fields the columns to compare
 * @param description says which of the table's columns these are
 */
public record Records(List<String> ids, List<Column> fields, String description) {
  /**
   * One field of all the records.
   *
   * @param texts one for each row
   * @param weight its share of a score
   */
  public record Column(List<String> texts, double weight) {}

  /** Reads the columns that the flags name, or else all but the ids. Throws an {@link InputException}. */
  public static Records read(Source source, ColumnChoice choice) {
    NamedColumns names = choice.left();
    if (!names.equals(choice.right())) {
      throw new InputException("the form LEFT=RIGHT is for two tables; put a name that has '=' in double quotes");
    }
    String contents = "two or more columns (or one that --columns names)";
    Function<Table, LabelColumns> all = table -> LabelColumns.chooseAll(table, names);
    return source.readWith(file -> of(LabelTable.layoutOf(file, names, contents, all), choice));
  }

  private static Records of(LabelTable.Layout layout, ColumnChoice choice) {
    Table table = layout.table();
    LabelColumns columns = layout.columns();
    List<Row> rows = table.rows();
    List<String> ids = IntStream.range(0, rows.size()).mapToObj(row -> columns.idOf(table, row)).toList();
    Set<String> seen = new HashSet<>();
    List<Row> repeated = IntStream.range(0, ids.size()).filter(i -> !seen.add(ids.get(i))).mapToObj(rows::get).toList();
    table.source().warn(repeated, "the id is on an earlier row too; each row is a record of its own");
    List<Row> sparse = rows.stream().filter(row -> isMostlyEmpty(row, columns.fields())).toList();
    table.source().warn(sparse, "most cells are empty, so only the rest are compared; remove any row of totals");

    List<Column> fields =
        IntStream.range(0, columns.fields().size())
            .mapToObj(
                field ->
                    new Column(
                        rows.stream().map(row -> row.cell(columns.fields().get(field))).toList(),
                        choice.left().fields().isEmpty() ? 1 : choice.weights()[field]))
            .toList();
    return new Records(ids, fields, columns.describe(table));
  }

  /** A mostly empty row matches easily, and so can merge unrelated clusters. */
  private static boolean isMostlyEmpty(Row row, List<Integer> fields) {
    long filled = fields.stream().filter(column -> !row.cell(column).isEmpty()).count();
    return filled > 0 && 2 * filled < fields.size();
  }
}
