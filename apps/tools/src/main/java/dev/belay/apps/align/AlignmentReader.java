package dev.belay.apps.align;

import dev.belay.apps.ontology.OntologyFile;
import dev.belay.apps.ontology.Syntax;
import dev.belay.apps.table.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Value;

/** Reads the equivalences of a file in the OAEI Alignment format. */
final class AlignmentReader {
  private static final Equivalences.Terms TERMS = new Equivalences.Terms("cell", "entity1", "entity2");

  private AlignmentReader() {}

  static Equivalences read(OntologyFile file) {
    Source source = file.source();
    List<AlignmentCell> cells = file.syntax() == Syntax.RDF_XML ? AlignmentXml.cellsOf(file) : cellsOfStatements(file);
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.get(i).hasTwoEntities()) {
        throw source.error("Cell number " + (i + 1) + " needs one entity1 and one entity2");
      }
    }
    List<IdPair> pairs = cells.stream().filter(AlignmentCell::equatesNamedEntities).map(AlignmentCell::pair).toList();
    if (pairs.isEmpty()) {
      throw source.error("the file has no Cell with the relation =; expected the OAEI Alignment format");
    }
    if (pairs.size() < cells.size()) {
      source.warn("cells that are not = between two named entities are left out: " + (cells.size() - pairs.size()));
    }
    return new Equivalences(source, TERMS, pairs);
  }

  private static List<AlignmentCell> cellsOfStatements(OntologyFile file) {
    Map<Resource, AlignmentCell> cells = new LinkedHashMap<>();
    file.forEach(
        statement -> {
          // The namespace is in use both with a '#' at its end and without.
          String part = statement.getPredicate().stringValue().replace(AlignmentWriter.NAMESPACE, "").replace("#", "");
          if (AlignmentCell.isPart(part)) {
            Value value = statement.getObject();
            cells
                .computeIfAbsent(statement.getSubject(), unseen -> new AlignmentCell())
                .add(part, value.isBNode() ? AlignmentCell.UNNAMED : value.stringValue());
          }
        });
    return List.copyOf(cells.values());
  }
}
