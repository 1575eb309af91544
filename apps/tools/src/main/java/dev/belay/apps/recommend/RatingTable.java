package dev.belay.apps.recommend;

import dev.belay.apps.table.NumberColumn;
import dev.belay.apps.table.Row;
import dev.belay.apps.table.Schema;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a table of users, items and ratings: the columns that its header names, or else the first three. */
final class RatingTable implements Schema {
  private static final String NAME_THE_COLUMNS = "name the columns user, item and rating";
  private static final Predicate<String> RATING = name("rating|score|stars").and(name("date|time|id$").negate());
  private static final Predicate<String> USER = name("user|customer|member|reviewer").and(RATING.negate());
  private static final Predicate<String> ITEM = name("item|movie|film|product|book").and(RATING.or(USER).negate());
  private static final Pattern BREAKS_A_ROW = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private record Columns(int user, int item, int rating) {}

  private RatingTable() {}

  static Ratings read(Source source) {
    Table table = TableReader.read(source, new RatingTable());
    Columns columns = table.header().isPresent() ? namedColumns(table) : firstColumns(table);
    Predicate<Row> unrated = row -> row.cell(columns.rating()).isEmpty();
    List<Row> rows = table.rows().stream().filter(unrated.negate()).toList();
    Ratings ratings = collect(source, rows, columns, NumberColumn.read(table, rows, columns.rating(), "the rating"));
    if (rows.size() < Ratings.HOLD_OUT_ONE_IN) {
      throw source.error(
          "too few ratings (" + rows.size() + "): holding out a tenth needs at least " + Ratings.HOLD_OUT_ONE_IN);
    }
    source.warn(table.rows().stream().filter(unrated).toList(), "the rating is empty, so the row is skipped");
    return ratings;
  }

  @Override
  public String rowContents() {
    return "a user, an item and a rating";
  }

  @Override
  public int minColumns() {
    return 3;
  }

  @Override
  public boolean isHeader(Row row) {
    return row.cells().stream().filter(cell -> !cell.isEmpty()).count() >= minColumns()
        && row.cells().stream().anyMatch(RATING)
        && row.cells().stream().noneMatch(NumberColumn::isNumber);
  }

  private static Predicate<String> name(String words) {
    return Pattern.compile(words, Pattern.CASE_INSENSITIVE).asPredicate();
  }

  private static Columns namedColumns(Table table) {
    Row header = table.header().orElseThrow();
    int rating = table.findColumn(RATING).orElseThrow();
    int user = table.findColumn(USER).orElse(0);
    int item = table.findColumn(ITEM).orElse(1);
    boolean allNamed = USER.test(header.cell(user)) && ITEM.test(header.cell(item));
    if (!allNamed && (user != 0 || item != 1 || rating != 2)) {
      throw table.source().error(header.line(), "cannot tell the users from the items; " + NAME_THE_COLUMNS);
    }
    List<String> rivals =
        IntStream.range(0, table.columns()).mapToObj(header::cell).filter(RATING).map(Source::quote).toList();
    if (rivals.size() > 1) {
      throw table.source().error(header.line(), "the ratings could be " + String.join(" or ", rivals) + "; keep one");
    }
    return new Columns(user, item, rating);
  }

  private static Columns firstColumns(Table table) {
    Row first = table.rows().get(0);
    String rating = first.cell(2);
    if (!rating.isEmpty() && !NumberColumn.isNumber(rating)) {
      String cause = "the rating " + Source.quote(rating) + " is not a number; if this is a header, ";
      throw table.source().error(first.line(), cause + NAME_THE_COLUMNS);
    }
    if (table.columns() > 3) {
      String used = "only the first three of " + table.columns() + " columns are used; to choose, add a header and ";
      table.source().warn(first.line(), used + NAME_THE_COLUMNS);
    }
    return new Columns(0, 1, 2);
  }

  private static Ratings collect(Source source, List<Row> rows, Columns columns, double[] values) {
    Ids users = new Ids();
    Ids items = new Ids();
    Map<Long, Row> rowOfPair = new HashMap<>();
    List<Rating> ratings = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      Row row = rows.get(i);
      String userId = checkedId(source, row, columns.user(), "user");
      String itemId = checkedId(source, row, columns.item(), "item");
      int user = users.numberOf(userId);
      int item = items.numberOf(itemId);
      // A repeated pair could fall on both sides of the split, and so understate the test error.
      Row earlier = rowOfPair.putIfAbsent((long) user * values.length + item, row);
      if (earlier != null) {
        String pair = "user " + Source.quote(userId) + " rated item " + Source.quote(itemId);
        throw source.error(row.line(), pair + " on line " + earlier.line() + " already; keep one of the two");
      }
      ratings.add(new Rating(user, item, values[i]));
    }
    return new Ratings(users.all(), items.all(), ratings);
  }

  /** Ids are printed as they are, so one with a tab or a line break would forge cells or rows of the results. */
  private static String checkedId(Source source, Row row, int column, String what) {
    String id = row.cell(column);
    if (id.isEmpty()) {
      throw source.error(row.line(), "the " + what + " is missing");
    }
    if (BREAKS_A_ROW.matcher(id).find()) {
      throw source.error(
          row.line(), "the " + what + " " + Source.quote(id) + " holds a tab, a line break or a control code");
    }
    return id;
  }
}
