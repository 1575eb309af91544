package dev.belay.apps.align;

import static java.util.stream.Collectors.joining;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of a table that are used. The flags choose them; failing that, the header's names; failing that, their
 * position.
 *
 * @param id the column of ids; with none, a row's id is its number
 * @param fields the columns to compare
 * @param group the column of groups, if they are wanted
 */
record LabelColumns(OptionalInt id, List<Integer> fields, OptionalInt group) {
  private static final String NUMBERED = "found no id column, so rows are numbered from 1; name one with --id";
  private static final Pattern POSTAL = Pattern.compile("(?i)zip|post");

  static LabelColumns choose(Table table, NamedColumns choice, boolean groups) {
    List<Integer> named = namedFields(table, choice);
    OptionalInt id = chooseIds(table, choice, named, named.isEmpty() || table.columns() == 2);
    if (id.isEmpty() && named.isEmpty()) {
      throw FirstRow.noIdColumn(table.source(), table.header().orElseThrow(), FirstRow.ADD_A_HEADER);
    }
    if (table.header().isEmpty() && choice.hasHeader().isEmpty()) {
      FirstRow.requireIdsFirst(table);
    }
    List<Integer> fields = named.isEmpty() ? List.of(findLabels(table, id.getAsInt())) : named;

    List<Integer> used = new ArrayList<>(fields);
    id.ifPresent(column -> used.add(0, column));
    OptionalInt group = groups ? OptionalInt.of(findGroups(table, used)) : OptionalInt.empty();
    group.ifPresent(used::add);
    if (id.isEmpty()) {
      table.source().warn(NUMBERED);
    } else if (named.isEmpty() && used.size() < table.columns()) {
      warnOfUnusedColumns(table, used);
    }
    return new LabelColumns(id, fields, group);
  }

  /** As {@link #choose}, but if the flags name no fields, every column except the ids is a field. */
  static LabelColumns chooseAll(Table table, NamedColumns choice) {
    List<Integer> named = namedFields(table, choice);
    boolean lacksIds = table.header().isEmpty() && !startsWithIds(table);
    boolean isInDoubt = table.header().isEmpty() && choice.hasHeader().isEmpty();
    if (lacksIds && isInDoubt) {
      String remedy = "pass --header or --no-header to say whether this row names the columns";
      throw FirstRow.noIdColumn(table.source(), table.rows().get(0), remedy);
    }
    OptionalInt id = lacksIds ? OptionalInt.empty() : chooseIds(table, choice, named, false);
    // A data frame's row numbers are saved as a first column with no name.
    int first = table.header().filter(names -> names.cell(0).isEmpty()).isPresent() ? 1 : 0;
    List<Integer> others = columnsOf(table).skip(first).filter(column -> column != id.orElse(-1)).boxed().toList();
    List<Integer> fields = named.isEmpty() ? others : named;
    if (fields.size() > ColumnChoice.MAX_COLUMNS) {
      String count = fields.size() + " columns are more than the limit of " + ColumnChoice.MAX_COLUMNS;
      throw table.source().error(count + "; choose some with --columns");
    }
    if (id.isEmpty()) {
      table.source().warn(NUMBERED);
    } else if (isInDoubt) {
      table.source().warn(table.rows().get(0).line(), "taken as a record; if it is a header, pass --header");
    }
    return new LabelColumns(id, fields, OptionalInt.empty());
  }

  /** Returns the id of the table's row at this index. */
  String idOf(Table table, int index) {
    Row row = table.rows().get(index);
    String text = id.isPresent() ? row.cell(id.getAsInt()) : Integer.toString(index + 1);
    if (text.isEmpty()) {
      throw table.source().error(row.line(), "the id is missing from " + nameOf(table, id.getAsInt()));
    }
    if (!Labels.isPrintable(text)) {
      throw table.source()
          .error(row.line(), "the id " + Source.quote(text) + " holds a tab, a line break or a control code");
    }
    return text;
  }

  /** Says which columns these are. */
  String describe(Table table) {
    String compared = fields.stream().map(column -> nameOf(table, column)).collect(joining(", "));
    String ids = id.isPresent() ? nameOf(table, id.getAsInt()) : "the rows' numbers";
    return "ids from " + ids + "; comparing " + compared;
  }

  private static String nameOf(Table table, int column) {
    Optional<String> name = table.header().map(names -> names.cell(column)).filter(cell -> !cell.isEmpty());
    return name.map(Source::quote).orElse("column " + (column + 1));
  }

  private static List<Integer> namedFields(Table table, NamedColumns choice) {
    return choice.fields().stream().map(name -> requireNamed(table, name)).toList();
  }

  /** With {@code synonyms}, an id may repeat on several rows. */
  private static OptionalInt chooseIds(Table table, NamedColumns choice, List<Integer> fields, boolean synonyms) {
    return choice
        .id()
        .map(name -> OptionalInt.of(requireNamed(table, name)))
        .orElseGet(() -> table.header().isEmpty() ? OptionalInt.of(0) : findIds(table, fields, synonyms));
  }

  private static int requireNamed(Table table, String name) {
    Row names = table.header().orElse(table.rows().get(0));
    BiPredicate<String, String> same = names.cells().contains(name) ? String::equals : NamedColumns::isSameName;
    int[] found = columnsOf(table).filter(column -> same.test(name, names.cell(column))).toArray();
    if (found.length == 1) {
      return found[0];
    }
    String count = found.length == 0 ? "no column is" : found.length + " columns are";
    String all = columnsOf(table).mapToObj(names::cell).map(Source::quote).collect(joining(", "));
    throw table.source().error(names.line(), count + " named " + Source.quote(name) + "; this row has " + all);
  }

  /** Tries the most reliable rule first. A name such as "country_id" or "Tax ID" often belongs to an ordinary field. */
  private static OptionalInt findIds(Table table, List<Integer> fields, boolean synonyms) {
    Row names = table.header().orElseThrow();
    IntPredicate isNamed = column -> ColumnName.namesIds(names.cell(column));
    boolean mayRepeat = synonyms && table.columns() == 2;
    IntPredicate identifies =
        column -> !POSTAL.matcher(names.cell(column)).find() && (mayRepeat || isKey(table, column));
    return Stream.<IntPredicate>of(
            column -> names.cell(column).equalsIgnoreCase("id"),
            isNamed.and(column -> synonyms && column == 0),
            isNamed.and(identifies),
            isNamed.and(column -> synonyms && !ColumnName.CODE.matches(names.cell(column))),
            column -> column == 0 && startsWithIds(table) && identifies.test(0))
        .flatMapToInt(rule -> columnsOf(table).filter(column -> !fields.contains(column)).filter(rule).limit(1))
        .findFirst();
  }

  private static boolean startsWithIds(Table table) {
    return table.rows().stream().allMatch(row -> FirstRow.looksLikeId(row.cell(0)));
  }

  private static boolean isKey(Table table, int column) {
    List<Row> rows = table.rows();
    return rows.stream().map(row -> row.cell(column)).filter(cell -> !cell.isEmpty()).distinct().count() == rows.size();
  }

  private static int findLabels(Table table, int id) {
    return table.findColumn(ColumnName::namesLabels).orElse(id == 0 ? 1 : 0);
  }

  private static int findGroups(Table table, List<Integer> used) {
    int[] others = columnsOf(table).filter(column -> !used.contains(column)).toArray();
    if (others.length == 0) {
      throw table.source().error(table.rows().get(0).line(), "--groups needs a third column, with each row's group");
    }
    OptionalInt named = table.findColumn(ColumnName.GROUP::matches);
    if (named.isEmpty() && others.length > 1 && table.header().isPresent()) {
      throw table.source()
          .error(table.header().get().line(), "several columns could hold the groups; rename one to 'group'");
    }
    return named.orElse(others[0]);
  }

  private static void warnOfUnusedColumns(Table table, List<Integer> used) {
    Source source = table.source();
    if (table.header().isPresent()) {
      Row names = table.header().get();
      String quoted = used.stream().map(names::cell).map(Source::quote).collect(joining(" and "));
      source.warn(names.line(), "only the columns " + quoted + " are used; --id and --columns choose others");
    } else {
      String count = "only the first " + used.size() + " of " + table.columns() + " columns are used";
      source.warn(table.rows().get(0).line(), count + "; to choose others, " + FirstRow.ADD_A_HEADER);
    }
  }

  private static IntStream columnsOf(Table table) {
    return IntStream.range(0, table.columns());
  }
}
