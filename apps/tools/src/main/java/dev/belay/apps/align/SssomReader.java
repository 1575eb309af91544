package dev.belay.apps.align;

import dev.belay.apps.table.Row;
import dev.belay.apps.table.Schema;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the equivalences of an SSSOM mapping set: a table of prefixed ids, below comments that define the prefixes. */
final class SssomReader implements Schema {
  private static final String SUBJECT = "subject_id";
  private static final String PREDICATE = "predicate_id";
  private static final String OBJECT = "object_id";
  private static final String CURIE_MAP = "curie_map";
  private static final Equivalences.Terms TERMS = new Equivalences.Terms("row", SUBJECT, OBJECT);

  private static final Pattern HEADER = Pattern.compile("(?im)^(?!\"?#)(?=.*\\bsubject_id\\b).*\\bobject_id\\b.*");

  /** The key and the lines that are indented below it. A spreadsheet may have put a line in quotes. */
  private static final Pattern CURIE_MAP_BLOCK = Pattern.compile("(?m)^\"?#( *)curie_map:(.*(\n++\"?#\\1\\h.*)*+)");

  private static final Pattern PREFIX = Pattern.compile("([\\w.-]+)[\"']*: +[\"']*([^\\s\"]*[^\\s\"',;}])");
  private static final Pattern EQUIVALENCE =
      Pattern.compile("(?i)(.*[:#])?(exactMatch|equivalentClass|equivalentProperty|sameAs|=)");

  /** Stands for the missing partner of a term that has none. */
  private static final String NO_TERM = "sssom:NoTermFound";

  private final Sides sides;
  private final Map<String, String> namespaces = new HashMap<>();

  private SssomReader(String metadata, Sides sides) {
    this.sides = sides;
    Matcher block = CURIE_MAP_BLOCK.matcher(metadata);
    if (block.find()) {
      PREFIX.matcher(block.group(2)).results().forEach(entry -> namespaces.put(entry.group(1), entry.group(2)));
    }
  }

  /** Returns nothing for a text that is not SSSOM. */
  static Optional<Equivalences> read(Source source, String text, Sides sides) {
    Matcher header = HEADER.matcher(text);
    if (!header.find()) {
      return Optional.empty();
    }
    String metadata = text.substring(0, header.start());
    if (!metadata.contains(CURIE_MAP) && !header.group().toLowerCase(Locale.ROOT).contains(PREDICATE)) {
      return Optional.empty();
    }
    SssomReader reader = new SssomReader(metadata, sides);
    // The metadata's line ends stay, so that rows keep their line numbers.
    String rows = metadata.replaceAll("[^\n]+", "") + text.substring(header.start());
    return Optional.of(reader.equivalencesIn(TableReader.read(source, rows, reader)));
  }

  @Override
  public String rowContents() {
    return "a subject, a predicate and an object";
  }

  @Override
  public int minColumns() {
    return 2;
  }

  @Override
  public boolean isHeader(Row row) {
    return row.cells().stream().anyMatch(SUBJECT::equalsIgnoreCase);
  }

  private Equivalences equivalencesIn(Table table) {
    int subject = requireColumn(table, SUBJECT);
    OptionalInt predicate = table.findColumn(PREDICATE::equalsIgnoreCase);
    int object = requireColumn(table, OBJECT);
    int modifier = table.findColumn("predicate_modifier"::equalsIgnoreCase).orElse(table.columns());
    List<IdPair> pairs = new ArrayList<>();
    List<Row> others = new ArrayList<>();
    for (Row row : table.rows()) {
      boolean isEquivalence =
          (predicate.isEmpty() || EQUIVALENCE.matcher(requireCell(table, row, predicate.getAsInt())).matches())
              && !row.cell(modifier).equalsIgnoreCase("Not")
              && !row.cells().contains(NO_TERM);
      if (isEquivalence) {
        pairs.add(new IdPair(expand(requireCell(table, row, subject)), expand(requireCell(table, row, object))));
      } else {
        others.add(row);
      }
    }
    if (pairs.isEmpty()) {
      throw table.source().error("no row states an equivalence, such as skos:exactMatch");
    }
    table.source().warn(others, "left out, since it does not state an equivalence");
    return new Equivalences(table.source(), TERMS, pairs);
  }

  /** A side that is a table may have the prefixed ids themselves. */
  private String expand(String id) {
    int colon = id.indexOf(':');
    String namespace = colon < 0 ? null : namespaces.get(id.substring(0, colon));
    return namespace == null || sides.isIdOfEitherSide(id) ? id : namespace + id.substring(colon + 1);
  }

  private static int requireColumn(Table table, String name) {
    return table
        .findColumn(name::equalsIgnoreCase)
        .orElseThrow(() -> table.source().error("an SSSOM mapping set needs the column " + name));
  }

  private static String requireCell(Table table, Row row, int column) {
    if (row.cell(column).isEmpty()) {
      throw table.source().error(row.line(), "the " + table.header().orElseThrow().cell(column) + " is missing");
    }
    return row.cell(column);
  }
}
