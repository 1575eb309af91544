package dev.belay.apps.align;

import static java.util.Objects.requireNonNullElse;

import dev.belay.cli.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that name the columns of one table, or of two: a mixin. */
public final class ColumnChoice {
  /** Belay's limit on the number of fields in a record. */
  static final int MAX_COLUMNS = 64;

  @Option(
      names = "--id",
      paramLabel = "COLUMN",
      converter = NameConverter.class,
      description = "The name of the column that holds a table's ids.")
  private Name id;

  @Option(
      names = "--columns",
      paramLabel = "COLUMN[:WEIGHT]",
      split = ",",
      converter = ColumnConverter.class,
      description = "The columns to compare, as in name,address:2. The score is the weighted mean over the columns"
          + " that are filled in both rows. For align, if the tables name a column differently, write"
          + " LEFT=RIGHT, here and in --id.")
  private List<Column> fields = new ArrayList<>();

  @Option(
      names = "--header",
      negatable = true,
      description = "Says whether a table's first row is a header or data, when its contents leave that unclear.")
  private Boolean hasHeader;

  /** What the left table and the right one call a column. */
  record Name(String left, String right) {}

  /** A column to compare, and its share of the score. */
  record Column(Name name, double weight) {}

  /** Returns the names for the left table. */
  public NamedColumns left() {
    return namesOf(Name::left);
  }

  /** Returns the names for the right table. */
  public NamedColumns right() {
    return namesOf(Name::right);
  }

  /** Returns the weight of each compared column, or a single 1 without {@code --columns}. */
  public double[] weights() {
    if (fields.size() > MAX_COLUMNS) {
      throw new InputException("--columns names " + fields.size() + " columns, and the limit is " + MAX_COLUMNS);
    }
    return fields.isEmpty() ? new double[] {1} : fields.stream().mapToDouble(Column::weight).toArray();
  }

  private NamedColumns namesOf(Function<Name, String> side) {
    List<String> names = fields.stream().map(Column::name).map(side).toList();
    return new NamedColumns(Optional.ofNullable(id).map(side), names, Optional.ofNullable(hasHeader));
  }

  static final class NameConverter implements ITypeConverter<Name> {
    /** In double quotes, a name may hold a comma or an equals sign. */
    private static final String ONE = " *(\"[^\"]+\"|[^=]*[^= ]) *";

    private static final Pattern NAMES = Pattern.compile(ONE + "(?:=" + ONE + ")?");

    @Override
    public Name convert(String text) {
      Matcher names = NAMES.matcher(text);
      if (!names.matches()) {
        throw new TypeConversionException("a column's name is missing; write NAME or LEFT=RIGHT, not '" + text + "'");
      }
      return new Name(unquoted(names.group(1)), unquoted(requireNonNullElse(names.group(2), names.group(1))));
    }

    private static String unquoted(String name) {
      return name.replaceAll("(?s)^\"(.+)\"$", "$1");
    }
  }

  static final class ColumnConverter implements ITypeConverter<Column> {
    private static final double MAX_WEIGHT = 1e9;

    /** A name may hold a colon too, as rdfs:label does. */
    private static final Pattern WEIGHT = Pattern.compile(": *([-+]?[0-9]*\\.?[0-9]+(?:[eE][-+]?[0-9]+)?) *$");

    @Override
    public Column convert(String text) {
      Matcher suffix = WEIGHT.matcher(text);
      double weight = suffix.find() ? Double.parseDouble(suffix.group(1)) : 1;
      if (weight < 1 / MAX_WEIGHT || weight > MAX_WEIGHT) {
        throw new TypeConversionException("the weight in '" + text + "' must be above 0: from 1e-9 to 1e9");
      }
      return new Column(new NameConverter().convert(suffix.replaceFirst("")), weight);
    }
  }
}
