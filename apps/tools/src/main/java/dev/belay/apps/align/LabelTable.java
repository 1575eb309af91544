package dev.belay.apps.align;

import static java.util.stream.Collectors.joining;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Schema;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Reads a table of ids and labels: the columns that its header names, or else the first ones. */
final class LabelTable implements Schema {
  private static final String ADD_A_HEADER = "add a header that names the columns id and label";

  private LabelTable() {}

  static Labels read(Source source, LabelReader options) {
    Table table = TableReader.read(source, new LabelTable());
    if (table.header().isEmpty()) {
      questionColumns(table);
    }
    List<Integer> columns = chooseColumns(table, options.groups());
    pointOutUnusedColumns(table, columns);

    Labels.Builder labels = new Labels.Builder();
    List<Row> repeated = new ArrayList<>();
    List<Row> wordless = new ArrayList<>();
    for (Row row : table.rows()) {
      String id = checkedId(source, row, columns.get(0));
      String text = row.cell(columns.get(1));
      String group = options.groups() ? checkedGroup(source, row, columns.get(2)) : Labels.NO_GROUP;
      if (!labels.addId(id)) {
        repeated.add(row);
      }
      if (options.canMatch(text)) {
        labels.addLabel(id, text, group);
      } else {
        wordless.add(row);
      }
    }
    if (wordless.size() == table.rows().size()) {
      throw source.error("no label has a letter or a digit");
    }
    source.warn(repeated, "the id is on an earlier row too; its labels are taken as synonyms, and the best counts");
    source.warn(wordless, "the label has no letter or digit, so it matches nothing");
    return labels.build();
  }

  @Override
  public String rowContents() {
    return "an id and a label";
  }

  @Override
  public int minColumns() {
    return 2;
  }

  @Override
  public boolean isHeader(Row row) {
    return row.cells().stream().anyMatch(LabelTable::namesIds)
        && row.cells().stream().anyMatch(LabelTable::namesLabels);
  }

  /** "Group ID" names the groups. */
  private static boolean namesIds(String cell) {
    return ColumnName.ID.matches(cell) && !ColumnName.GROUP.matches(cell);
  }

  /** "Term ID" names the ids, and "Group name" the groups. */
  private static boolean namesLabels(String cell) {
    return ColumnName.LABEL.matches(cell) && !ColumnName.ID.matches(cell) && !ColumnName.GROUP.matches(cell);
  }

  /** Returns the columns of the ids, the labels and, if they are wanted, the groups. */
  private static List<Integer> chooseColumns(Table table, boolean groups) {
    int id = table.findColumn(LabelTable::namesIds).orElse(0);
    int label = table.findColumn(LabelTable::namesLabels).orElse(1);
    if (!groups) {
      return List.of(id, label);
    }
    int[] others = IntStream.range(0, table.columns()).filter(column -> column != id && column != label).toArray();
    if (others.length == 0) {
      throw table.source().error(table.rows().get(0).line(), "--groups needs a third column, with each row's group");
    }
    OptionalInt named = table.findColumn(ColumnName.GROUP::matches);
    if (named.isEmpty() && others.length > 1 && table.header().isPresent()) {
      throw table.source().error(table.header().get().line(), "several columns could hold the groups; name one group");
    }
    return List.of(id, label, named.orElse(others[0]));
  }

  private static void pointOutUnusedColumns(Table table, List<Integer> used) {
    if (table.columns() == used.size()) {
      return;
    }
    Source source = table.source();
    if (table.header().isPresent()) {
      Row names = table.header().get();
      String quoted = used.stream().map(names::cell).map(Source::quote).collect(joining(" and "));
      source.warn(names.line(), "only the columns " + quoted + " are used");
    } else {
      String count = "only the first " + used.size() + " of " + table.columns() + " columns are used";
      source.warn(table.rows().get(0).line(), count + "; else " + ADD_A_HEADER);
    }
  }

  /** Looks for signs that a table without a header is not simply ids, then labels. */
  private static void questionColumns(Table table) {
    List<Row> rows = table.rows();
    Row first = rows.get(0);
    if (countLikeIds(rows, 1) == rows.size() && 2 * countLikeIds(rows, 0) < rows.size()) {
      String found = Source.quote(first.cell(0)) + " looks like a label and " + Source.quote(first.cell(1));
      throw table.source().error(first.line(), found + " like an id; swap the columns, or " + ADD_A_HEADER);
    }
    if (rows.size() > 2 && !looksLikeId(first.cell(0)) && countLikeIds(rows, 0) == rows.size() - 1) {
      table.source().warn(first.line(), "read as data; if it is a header, name the columns id and label");
    }
  }

  private static long countLikeIds(List<Row> rows, int column) {
    return rows.stream().filter(row -> looksLikeId(row.cell(column))).count();
  }

  private static boolean looksLikeId(String cell) {
    return ColumnName.hasDigit(cell) && !cell.contains(" ");
  }

  private static String checkedId(Source source, Row row, int column) {
    String id = row.cell(column);
    if (id.isEmpty()) {
      throw source.error(row.line(), "the id is missing");
    }
    if (!Labels.isPrintable(id)) {
      throw source.error(row.line(), "the id " + Source.quote(id) + " holds a tab, a line break or a control code");
    }
    return id;
  }

  private static String checkedGroup(Source source, Row row, int column) {
    if (row.cell(column).isEmpty()) {
      throw source.error(row.line(), "the group is missing");
    }
    return row.cell(column);
  }
}
