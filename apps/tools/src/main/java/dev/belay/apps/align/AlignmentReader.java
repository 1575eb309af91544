package dev.belay.apps.align;

import static java.util.stream.Collectors.toSet;

import dev.belay.apps.table.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;

/** Reads the equivalences of a file in the OAEI Alignment format. */
final class AlignmentReader {
  private final Source source;
  private final Map<Resource, Cell> cells = new LinkedHashMap<>();

  private static final class Cell {
    final List<Value> firsts = new ArrayList<>();
    final List<Value> seconds = new ArrayList<>();
    String relation = AlignmentWriter.EQUIVALENCE;
  }

  private AlignmentReader(Source source) {
    this.source = source;
  }

  static Set<IdPair> read(RdfFile file, Sides sides) {
    AlignmentReader reader = new AlignmentReader(file.source());
    file.forEach(reader::take);
    return reader.fitTo(sides, reader.equivalences());
  }

  private void take(Statement statement) {
    String predicate = statement.getPredicate().stringValue();
    if (!predicate.startsWith(AlignmentWriter.NAMESPACE)) {
      return;
    }
    // The namespace is in use both with a '#' at its end and without.
    switch (predicate.substring(AlignmentWriter.NAMESPACE.length()).replace("#", "")) {
      case "entity1" -> cellOf(statement).firsts.add(statement.getObject());
      case "entity2" -> cellOf(statement).seconds.add(statement.getObject());
      case "relation" -> cellOf(statement).relation = statement.getObject().stringValue().strip();
      default -> {}
    }
  }

  private Cell cellOf(Statement statement) {
    return cells.computeIfAbsent(statement.getSubject(), unseen -> new Cell());
  }

  private List<IdPair> equivalences() {
    List<IdPair> pairs = new ArrayList<>();
    int number = 0;
    for (Cell cell : cells.values()) {
      number++;
      if (cell.firsts.size() != 1 || cell.seconds.size() != 1) {
        throw source.error("Cell number " + number + " needs one entity1 and one entity2");
      }
      Value first = cell.firsts.get(0);
      Value second = cell.seconds.get(0);
      if (isEquivalence(cell.relation) && !first.isBNode() && !second.isBNode()) {
        pairs.add(new IdPair(first.stringValue().strip(), second.stringValue().strip()));
      }
    }
    if (pairs.isEmpty()) {
      throw source.error("no Cell with the relation = is in the file; a reference is in the OAEI Alignment format");
    }
    if (pairs.size() < cells.size()) {
      source.warn("cells that are not = between two named entities are left out: " + (cells.size() - pairs.size()));
    }
    return pairs;
  }

  /** The Alignment API also writes a relation as the name of its Java class. */
  private static boolean isEquivalence(String relation) {
    return relation.equals(AlignmentWriter.EQUIVALENCE)
        || relation.equalsIgnoreCase("equivalence")
        || relation.endsWith("EquivRelation");
  }

  private Set<IdPair> fitTo(Sides sides, List<IdPair> written) {
    List<IdPair> swapped = written.stream().map(pair -> new IdPair(pair.right(), pair.left())).toList();
    boolean isReversed = countKnown(sides, swapped) > 2 * countKnown(sides, written);
    List<IdPair> pairs = isReversed ? swapped : written;
    List<IdPair> unknown = pairs.stream().filter(pair -> !sides.isKnown(pair)).toList();
    if (unknown.size() == pairs.size()) {
      throw source.error(sides.describeUnknown(unknown.get(0)) + ", and no other cell fits the two sides");
    }
    if (isReversed) {
      source.warn("left ids are taken from entity2 and right ids from entity1");
    }
    if (!unknown.isEmpty()) {
      String others = unknown.size() > 1 ? ", as do " + (unknown.size() - 1) + " more" : "";
      source.warn(sides.describeUnknown(unknown.get(0)) + ", so the pair counts as missed" + others);
    }
    Set<IdPair> distinct = pairs.stream().map(sides::resolve).collect(toSet());
    if (distinct.size() < pairs.size()) {
      source.warn("cells that repeat an earlier pair are left out: " + (pairs.size() - distinct.size()));
    }
    return distinct;
  }

  private static long countKnown(Sides sides, List<IdPair> pairs) {
    return pairs.stream().filter(sides::isKnown).count();
  }
}
