package dev.belay.apps.align;

import static dev.belay.apps.align.NamedColumns.isSameName;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Schema;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads a table in which each row gives an id one label, or one record of several fields. */
final class LabelTable implements Schema {
  private final NamedColumns choice;
  private final String usualContents;

  private LabelTable(NamedColumns choice, String usualContents) {
    this.choice = choice;
    this.usualContents = usualContents;
  }

  /** A table, with its header if it has one, and the columns of it that are used. */
  record Layout(Table table, LabelColumns columns) {}

  /**
   * Reads a table and chooses its columns. {@code contents} describes a row in messages, if no flag names the columns.
   */
  static Layout layoutOf(
      Source source, NamedColumns choice, String contents, Function<Table, LabelColumns> chooseColumns) {
    Table found = TableReader.read(source, new LabelTable(choice, contents));
    boolean isUndecided = found.header().isEmpty() && choice.names().isEmpty();
    boolean takesFirstRow = isUndecided && choice.hasHeader().orElseGet(() -> FirstRow.isHeader(found));
    Table table = takesFirstRow ? found.withFirstRowAsHeader() : found;
    LabelColumns columns = chooseColumns.apply(table);
    if (takesFirstRow && choice.hasHeader().isEmpty()) {
      source.warn(found.rows().get(0).line(), "taken as a header; if it is data, pass --no-header");
    }
    return new Layout(table, columns);
  }

  static Labels read(Source source, NamedColumns choice, LabelReader options) {
    Layout layout =
        layoutOf(source, choice, "an id and a label", found -> LabelColumns.choose(found, choice, options.groups()));
    Table table = layout.table();
    LabelColumns columns = layout.columns();

    Labels.Builder labels = new Labels.Builder();
    List<Row> repeated = new ArrayList<>();
    List<Row> wordless = new ArrayList<>();
    for (int i = 0; i < table.rows().size(); i++) {
      Row row = table.rows().get(i);
      String id = columns.idOf(table, i);
      String group = options.groups() ? checkedGroup(source, row, columns.group().getAsInt()) : Labels.NO_GROUP;
      List<String> fields =
          columns.fields().stream().map(row::cell).map(text -> options.canMatch(text) ? text : "").toList();
      if (!labels.addId(id)) {
        repeated.add(row);
      }
      if (fields.stream().allMatch(String::isEmpty)) {
        wordless.add(row);
      } else {
        labels.addLabel(id, fields, group);
      }
    }
    if (wordless.size() == table.rows().size()) {
      throw source.error("no label has a letter or a digit");
    }
    source.warn(repeated, "the id is on an earlier row too; its labels are synonyms, and the best match counts");
    source.warn(wordless, "the label has no letter or digit, so it matches nothing");
    return labels.build();
  }

  @Override
  public String rowContents() {
    return choice.fields().isEmpty() ? usualContents : "the columns " + String.join(", ", choice.names());
  }

  @Override
  public int minColumns() {
    return choice.fields().isEmpty() || choice.names().size() > 1 ? 2 : 1;
  }

  @Override
  public boolean isHeader(Row row) {
    List<String> cells = row.cells();
    if (choice.names().isEmpty()) {
      return cells.stream().anyMatch(ColumnName::namesIds) && cells.stream().anyMatch(ColumnName::namesLabels);
    }
    return choice.names().stream().allMatch(name -> cells.stream().anyMatch(cell -> isSameName(name, cell)));
  }

  private static String checkedGroup(Source source, Row row, int column) {
    if (row.cell(column).isEmpty()) {
      throw source.error(row.line(), "the group is missing");
    }
    return row.cell(column);
  }
}
