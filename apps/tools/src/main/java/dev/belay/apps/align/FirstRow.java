package dev.belay.apps.align;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.cli.InputException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Classifies the first row of a table in which no row names both an id column and a label column. It may be a header
 * with other names, an id and a label, or a record that has no id.
 */
final class FirstRow {
  static final String ADD_A_HEADER = "add a header that names the columns id and label";

  private static final String CHOOSE_COLUMNS = " choose columns by name with --columns and --id, or ";

  /** With fewer rows than this, the first row may differ from the rest by chance. */
  private static final int MIN_EVIDENCE_ROWS = 2;

  /** Two words, as in "Acme Tools" or "12 Mill Road", but not in "row 7". */
  private static final Pattern PHRASE = Pattern.compile("\\p{L}\\S*\\s+\\p{L}");

  /** Such as "Acme" or "O'Neill", but no code such as "b", "USA", "iceAxe", "ice_axe" or "C7". */
  private static final Pattern WORD =
      Pattern.compile("(?!\\p{Alpha}{1,2}$|\\p{Upper}{3}$|\\p{Ll}+\\p{Lu})\\p{L}[\\p{L}\\p{M}\\p{Pd}'’&.+!]*");

  /** Such as an IRI or a mail address, which is data even without a digit. */
  private static final Pattern NOT_A_NAME = Pattern.compile("\\p{Nd}|[:@]\\S");

  private FirstRow() {}

  /** A header has common column names, or has words above a column of ids, numbers or the like. */
  static boolean isHeader(Table table) {
    Row first = table.rows().get(0);
    List<Row> rest = table.rows().subList(1, table.rows().size());
    boolean startsRecord = table.columns() > 2 && ColumnName.isUsual(first.cell(0)); // as in Name, Address 1, City
    boolean hasTwoNames =
        !NamedColumns.isSameName(first.cell(0), first.cell(1))
            && looksLikeName(first.cell(0))
            && (startsRecord || looksLikeName(first.cell(1)));
    if (rest.isEmpty() || !hasTwoNames) {
      return false;
    }
    long usualNames = first.cells().stream().filter(ColumnName::isUsual).count();
    if (usualNames > 1 || ColumnName.isUsual(first.cell(0))) {
      return true;
    }
    // Labels such as "M8 bolt" have digits too, so any digit counts only in records that have no id.
    Predicate<String> isValue = startsWithText(table) ? NOT_A_NAME.asPredicate() : FirstRow::looksLikeId;
    return IntStream.range(0, table.columns())
        .filter(column -> (column == 0 || !first.cell(column).isEmpty()) && looksLikeName(first.cell(column)))
        .mapToObj(column -> rest.stream().map(row -> row.cell(column)).filter(cell -> !cell.isEmpty()).toList())
        .filter(cells -> !cells.isEmpty() && cells.size() + usualNames >= MIN_EVIDENCE_ROWS)
        .anyMatch(cells -> 2 * cells.size() > rest.size() && cells.stream().allMatch(isValue));
  }

  /**
   * Throws unless a table with no header looks like ids followed by labels. Plain words pass as ids, with a warning.
   */
  static void requireIdsFirst(Table table) {
    List<Row> rows = table.rows();
    Row first = rows.get(0);
    if (rows.stream().allMatch(row -> looksLikeId(row.cell(1)))
        && !atLeastHalf(rows, row -> looksLikeId(row.cell(0)))) {
      String found = Source.quote(first.cell(0)) + " looks like a label and " + Source.quote(first.cell(1));
      throw table.source().error(first.line(), found + " like an id; swap the columns, or " + ADD_A_HEADER);
    }
    if (!startsWithText(table)) {
      return;
    }
    String remedy = "pass --no-header if each row is an id and a label";
    if (atLeastHalf(rows, row -> PHRASE.matcher(row.cell(0)).find())) {
      throw noIdColumn(table.source(), first, remedy);
    }
    String taken = "taking words such as " + Source.quote(first.cell(0)) + " as ids;";
    table.source().warn(first.line(), taken + CHOOSE_COLUMNS + remedy);
  }

  static InputException noIdColumn(Source source, Row first, String otherRemedy) {
    return source.error(
        first.line(),
        ("no column seems to hold ids, and the first one starts with " + Source.quote(first.cell(0)) + ";")
            + CHOOSE_COLUMNS + otherRemedy);
  }

  static boolean looksLikeId(String cell) {
    return ColumnName.hasDigit(cell) && !cell.contains(" ");
  }

  /** Ids may be words too, but then they mostly recur in their labels. */
  private static boolean startsWithText(Table table) {
    Predicate<Row> isText = row -> PHRASE.matcher(row.cell(0)).find() || WORD.matcher(row.cell(0)).matches();
    return atLeastHalf(table.rows(), isText) && !atLeastHalf(table.rows(), FirstRow::repeatsItsId);
  }

  private static boolean repeatsItsId(Row row) {
    return Stream.concat(Stream.of(row.cell(1)), Stream.of(row.cell(1).split(" ")))
        .anyMatch(text -> NamedColumns.isSameName(row.cell(0), text));
  }

  private static boolean looksLikeName(String cell) {
    return !NOT_A_NAME.matcher(cell).find();
  }

  private static boolean atLeastHalf(List<Row> rows, Predicate<Row> test) {
    return 2 * rows.stream().filter(test).count() >= rows.size();
  }
}
