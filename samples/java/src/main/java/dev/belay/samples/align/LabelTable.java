package dev.belay.samples.align;

import dev.belay.samples.table.Row;
import dev.belay.samples.table.Schema;
import dev.belay.samples.table.Source;
import dev.belay.samples.table.Table;
import dev.belay.samples.table.TableReader;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a table of ids and labels: the columns that its header names, or else the first two. */
final class LabelTable implements Schema {
  private static final Pattern WORD_CHARACTER = Pattern.compile("[\\p{L}\\p{M}\\p{N}]");
  private static final Pattern BREAKS_A_ROW = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private LabelTable() {}

  static Labels read(Source source) {
    Table table = TableReader.read(source, new LabelTable());
    int idColumn = table.findColumn(ColumnName.ID::matches).orElse(0);
    int labelColumn = table.findColumn(LabelTable::namesLabels).orElse(1);
    if (table.header().isEmpty()) {
      questionColumns(table);
    } else if (table.columns() > 2) {
      Row names = table.header().orElseThrow();
      String used = Source.quote(names.cell(idColumn)) + " and " + Source.quote(names.cell(labelColumn));
      source.warn(names.line(), "only the columns " + used + " are used");
    }

    Labels labels = new Labels();
    List<Row> repeated = new ArrayList<>();
    List<Row> wordless = new ArrayList<>();
    for (Row row : table.rows()) {
      String id = checkedId(source, row, idColumn);
      if (!labels.addId(id)) {
        repeated.add(row);
      }
      // Labels without words are all equal once normalised, and would match each other perfectly.
      if (hasWords(row.cell(labelColumn))) {
        labels.addLabel(id, row.cell(labelColumn));
      } else {
        wordless.add(row);
      }
    }
    if (labels.texts().isEmpty()) {
      throw source.error("no label has a letter or a digit");
    }
    source.warn(repeated, "the id is on an earlier row too; its labels are taken as synonyms, and the best counts");
    source.warn(wordless, "the label has no letter or digit, so it matches nothing");
    return labels;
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
    return row.cells().stream().anyMatch(ColumnName.ID::matches)
        && row.cells().stream().anyMatch(LabelTable::namesLabels);
  }

  /** "Term ID" names the ids. */
  private static boolean namesLabels(String cell) {
    return ColumnName.LABEL.matches(cell) && !ColumnName.ID.matches(cell);
  }

  /** Looks for signs that a table without a header is not simply ids, then labels. */
  private static void questionColumns(Table table) {
    List<Row> rows = table.rows();
    Row first = rows.get(0);
    String fix = "add a header that names the columns id and label";
    if (countLikeIds(rows, 1) == rows.size() && 2 * countLikeIds(rows, 0) < rows.size()) {
      String found = Source.quote(first.cell(0)) + " looks like a label and " + Source.quote(first.cell(1));
      throw table.source().error(first.line(), found + " like an id; swap the columns, or " + fix);
    }
    if (table.columns() > 2) {
      table.source().warn(first.line(), "only the first two of " + table.columns() + " columns are used; else " + fix);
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

  /** Ids are printed as they are, so one with a tab or a line break would forge cells or rows of the results. */
  private static String checkedId(Source source, Row row, int column) {
    String id = row.cell(column);
    if (id.isEmpty()) {
      throw source.error(row.line(), "the id is missing");
    }
    if (BREAKS_A_ROW.matcher(id).find()) {
      throw source.error(row.line(), "the id " + Source.quote(id) + " holds a tab, a line break or a control code");
    }
    return id;
  }

  private static boolean hasWords(String label) {
    return WORD_CHARACTER.matcher(Normalizer.normalize(label, Normalizer.Form.NFKC)).find();
  }
}
