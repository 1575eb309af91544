package dev.belay.apps.align;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Schema;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a table of true pairs. The ids of the two sides show which column is which, and which row is a header. */
final class ReferenceTable implements Schema {
  private static final Pattern NUMBERED_NAME = Pattern.compile("(?i)(id|iri|uri|entity|class)[ _-]?[12]");

  private final Sides sides;

  private record Columns(int left, int right) {
    IdPair pairIn(Row row) {
      return new IdPair(row.cell(left), row.cell(right));
    }
  }

  private ReferenceTable(Sides sides) {
    this.sides = sides;
  }

  static Set<IdPair> read(Source source, String text, Sides sides) {
    ReferenceTable schema = new ReferenceTable(sides);
    return schema.pairsIn(TableReader.read(source, text, schema));
  }

  @Override
  public String rowContents() {
    return "a left id and a right id";
  }

  @Override
  public int minColumns() {
    return 2;
  }

  @Override
  public boolean isHeader(Row row) {
    return !hasKnownId(row) && row.cells().stream().filter(ReferenceTable::namesIds).count() >= 2;
  }

  private static boolean namesIds(String cell) {
    return ColumnName.ID.matches(cell)
        || ColumnName.LEFT.matches(cell)
        || ColumnName.RIGHT.matches(cell)
        || NUMBERED_NAME.matcher(cell).matches();
  }

  private Set<IdPair> pairsIn(Table table) {
    Source source = table.source();
    List<Row> rows = withoutUnusualHeader(table);
    Columns columns = chooseColumns(table);
    rows.forEach(row -> requireBothIds(source, row, columns));
    if (countKnown(rows, columns) == 0) {
      throw source.error(
          rows.get(0).line(),
          sides.describeUnknown(columns.pairIn(rows.get(0))) + ", and no other row has an id of each side");
    }
    if (table.columns() > 2 || !columns.equals(new Columns(0, 1))) {
      source.warn(
          rows.get(0).line(),
          "left ids are taken from column " + (columns.left() + 1) + " and right ids from " + (columns.right() + 1));
    }

    Set<IdPair> pairs = new HashSet<>();
    List<Row> repeated = new ArrayList<>();
    List<Row> unknown = new ArrayList<>();
    for (Row row : rows) {
      IdPair pair = columns.pairIn(row);
      if (!pairs.add(sides.resolve(pair))) {
        repeated.add(row);
      } else if (!sides.isKnown(pair)) {
        unknown.add(row);
      }
    }
    source.warn(repeated, "the pair is on an earlier row too, and counts once");
    if (!unknown.isEmpty()) {
      String cause = sides.describeUnknown(columns.pairIn(unknown.get(0)));
      source.warn(unknown, cause + ", so the pair counts as missed");
    }
    return pairs;
  }

  private static void requireBothIds(Source source, Row row, Columns columns) {
    IdPair pair = columns.pairIn(row);
    if (pair.left().isEmpty() || pair.right().isEmpty()) {
      throw source.error(row.line(), "the " + (pair.left().isEmpty() ? "left" : "right") + " id is missing");
    }
  }

  /** A header may name the two sides instead, as "mouse" and "human" do. */
  private List<Row> withoutUnusualHeader(Table table) {
    List<Row> rows = table.rows();
    Row first = rows.get(0);
    boolean looksLikeNames = !hasKnownId(first) && first.cells().stream().noneMatch(ColumnName::hasDigit);
    if (table.header().isPresent() || rows.size() == 1 || !looksLikeNames) {
      return rows;
    }
    table.source().warn(first.line(), "skipped as a header, since it holds no id of either side");
    return rows.subList(1, rows.size());
  }

  /**
   * Uses the columns that the header names, or the first two, unless another two hold over twice as many known pairs.
   */
  private Columns chooseColumns(Table table) {
    OptionalInt namedLeft = table.findColumn(ColumnName.LEFT::matches);
    OptionalInt namedRight = table.findColumn(ColumnName.RIGHT::matches);
    boolean named = namedLeft.isPresent() && namedRight.isPresent() && !namedLeft.equals(namedRight);
    Columns best = named ? new Columns(namedLeft.getAsInt(), namedRight.getAsInt()) : new Columns(0, 1);
    long toBeat = 2 * countKnown(table.rows(), best);
    for (int i = 0; i < table.columns() && toBeat < table.rows().size(); i++) {
      for (int j = 0; j < table.columns(); j++) {
        long known = i == j ? 0 : countKnown(table.rows(), new Columns(i, j));
        if (known > toBeat) {
          best = new Columns(i, j);
          toBeat = known;
        }
      }
    }
    return best;
  }

  private long countKnown(List<Row> rows, Columns columns) {
    return rows.stream().map(columns::pairIn).filter(sides::isKnown).count();
  }

  private boolean hasKnownId(Row row) {
    return row.cells().stream().anyMatch(sides::isIdOfEitherSide);
  }
}
