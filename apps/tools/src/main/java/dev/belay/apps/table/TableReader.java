package dev.belay.apps.table;

import dev.belay.cli.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a table, working out its separator from its contents. The file's extension plays no part. */
public final class TableReader {
  private static final Pattern MARKUP =
      Pattern.compile("(?m)\\A\\s*<(\\?xml|!DOCTYPE|rdf:RDF)|^(@prefix|PREFIX) +[^\\s:]*: *<");

  private TableReader() {}

  /** Returns the table in a file. Throws an {@link InputException} if it holds none, or could mean two things. */
  public static Table read(Source source, Schema schema) {
    return read(source, TextFile.read(source), schema);
  }

  /** As {@link #read(Source, Schema)}, for a file whose text has been read already. */
  public static Table read(Source source, String text, Schema schema) {
    requireTable(source, text, schema.rowContents());
    List<Separator> separators = Separators.ofText(text);
    if (separators.isEmpty() && schema.minColumns() > 1) {
      throw source.error(
          "each row needs " + schema.rowContents() + ", but no line has a separator (tab, comma, semicolon)");
    }
    List<Separator> candidates = separators.isEmpty() ? List.of(Separator.TAB) : separators;
    return warnOfTitle(parseUnambiguously(source, text, schema, candidates));
  }

  /**
   * As {@link #read}, for rows that end in a number. Their digits tell them from a header, whatever its names, so they
   * need no schema and may be separated by spaces too. Every row has the same width.
   *
   * @param isSeries whether "1,5" alone on a line can be one number, and an empty line a missing one
   */
  public static Table readNumbers(Source source, boolean isSeries) {
    String text = TextFile.read(source);
    requireTable(source, text, "numbers");
    Splitter splitter = new Splitter(source, text, Separators.ofNumbers(source, text, isSeries));
    return warnOfTitle(new NumberOutline(splitter).toTable(isSeries));
  }

  /** Tries each separator, and returns the only parse that gives a table, or the only one that finds a header. */
  private static Table parseUnambiguously(Source source, String text, Schema schema, List<Separator> separators) {
    List<Table> tables = new ArrayList<>();
    List<InputException> failures = new ArrayList<>();
    for (Separator separator : separators) {
      try {
        tables.add(Outline.of(new Splitter(source, text, separator), schema));
      } catch (InputException e) {
        failures.add(e);
      }
    }
    if (tables.stream().anyMatch(table -> table.header().isPresent())) {
      tables.removeIf(table -> table.header().isEmpty());
    } else if (!failures.isEmpty() || separators.get(0) == Separator.SEMICOLON) {
      // A rarer separator must not succeed by skipping rows as a title. They could be the rows up to a mistake, or
      // the header above numbers with decimal commas.
      tables.removeIf(table -> table.separator() != separators.get(0) && !table.title().isEmpty());
    }
    if (tables.size() > 1) {
      throw source.error(
          Math.max(tables.get(0).rows().get(0).line(), tables.get(1).rows().get(0).line()),
          "the separator could be the comma or the semicolon; add a header, or save the table with tabs");
    }
    return tables.stream().findFirst().orElseThrow(() -> failures.get(0));
  }

  private static void requireTable(Source source, String text, String rowContents) {
    if (text.isBlank()) {
      throw source.error("the file is empty");
    }
    if (MARKUP.matcher(text).find()) {
      throw source.error("this is XML or Turtle, not a table with " + rowContents + " in each row");
    }
  }

  private static Table warnOfTitle(Table table) {
    List<Row> title = table.title();
    if (!title.isEmpty()) {
      table.source().warn(title, "skipped as a title: " + title.get(0).quote(table.separator()));
    }
    return table;
  }
}
