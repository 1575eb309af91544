package dev.belay.apps.align;

import dev.belay.apps.ontology.OntologyFile;
import dev.belay.apps.table.Source;
import java.text.Normalizer;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads one side of an alignment from a table or an ontology, whichever the file holds.
 *
 * @param synonyms whether an ontology's synonyms are labels too
 * @param groups whether a table has a column of groups
 * @param wordsOnly whether only the words of a label will be compared
 * @param properties whether an ontology's properties are read too, as a group apart from its classes
 */
public record LabelReader(boolean synonyms, boolean groups, boolean wordsOnly, boolean properties) {
  private static final Pattern WORD_CHARACTER = Pattern.compile("[\\p{L}\\p{M}\\p{N}]");

  /** Returns at least one label, or throws an {@link dev.belay.cli.InputException}. */
  public Labels read(Source source, NamedColumns columns) {
    return source.readWith(file -> readEitherKind(file, columns));
  }

  private Labels readEitherKind(Source source, NamedColumns columns) {
    Optional<OntologyFile> ontology = OntologyFile.detect(source);
    if (ontology.isEmpty()) {
      return LabelTable.read(source, columns, this);
    }
    if (groups) {
      throw source.error("--groups needs a table with a third column, and this is an ontology");
    }
    if (columns.fields().size() > 1) {
      throw source.error("--columns with several names needs two tables, and this is an ontology");
    }
    return OntologyLabels.read(ontology.get(), this);
  }

  /** Labels with nothing to compare are all equal once normalised, and would match each other perfectly. */
  boolean canMatch(String text) {
    return wordsOnly
        ? WORD_CHARACTER.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)).find()
        : !text.isBlank();
  }
}
