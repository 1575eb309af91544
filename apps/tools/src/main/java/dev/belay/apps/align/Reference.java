package dev.belay.apps.align;

import dev.belay.apps.ontology.OntologyFile;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.TextFile;
import java.util.Optional;
import java.util.Set;

/** Reads the true pairs from an OAEI alignment, an SSSOM mapping set or a table, whichever the file holds. */
final class Reference {
  private Reference() {}

  /** Returns at least one pair. Pairs with an unknown id are kept, so that recall is never overstated. */
  static Set<IdPair> read(Source source, Sides sides) {
    Optional<OntologyFile> alignment = OntologyFile.detect(source);
    if (alignment.isPresent()) {
      return AlignmentReader.read(alignment.get()).fitTo(sides);
    }
    String text = TextFile.read(source);
    return SssomReader.read(source, text, sides)
        .map(mappings -> mappings.fitTo(sides))
        .orElseGet(() -> ReferenceTable.read(source, text, sides));
  }
}
