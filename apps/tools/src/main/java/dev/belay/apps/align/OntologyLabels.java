package dev.belay.apps.align;

import dev.belay.apps.table.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.model.vocabulary.SKOS;

/** Reads the named classes of an ontology, in the order of the file, with their labels in every language. */
final class OntologyLabels {
  private static final String OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#";
  private static final Set<Value> CLASS_TYPES = Set.of(OWL.CLASS, RDFS.CLASS, SKOS.CONCEPT);
  private static final Set<IRI> LABELS = Set.of(RDFS.LABEL, SKOS.PREF_LABEL);
  private static final Set<String> SYNONYMS =
      Set.of(
          SKOS.ALT_LABEL.stringValue(),
          OBO_IN_OWL + "hasSynonym",
          OBO_IN_OWL + "hasExactSynonym",
          OBO_IN_OWL + "hasRelatedSynonym",
          OBO_IN_OWL + "hasBroadSynonym",
          OBO_IN_OWL + "hasNarrowSynonym");
  private static final Set<String> TRUE = Set.of("true", "1");

  /** Ontologies declare classes of these too, such as owl:Thing, which would all match themselves. */
  private static final Set<String> VOCABULARIES =
      Set.of(OWL.NAMESPACE, RDF.NAMESPACE, RDFS.NAMESPACE, SKOS.NAMESPACE, OBO_IN_OWL);

  /** As in BFO_0000040: such names are all alike, and say nothing. */
  private static final Pattern SERIAL_NUMBER = Pattern.compile("[0-9]{3}|^[^\\p{L}]*$");

  private final Source source;
  private final LabelReader options;
  private final Labels.Builder result = new Labels.Builder();

  /** Statements come in any order, so this holds every subject that may turn out to be a class or a synonym. */
  private final Map<Value, Node> nodes = new LinkedHashMap<>();

  private final List<String> imports = new ArrayList<>();
  private final List<String> deprecated = new ArrayList<>();
  private final List<String> namedByIri = new ArrayList<>();
  private final List<String> nameless = new ArrayList<>();
  private boolean hasSynonyms;

  private static final class Node {
    final List<String> labels = new ArrayList<>();
    final List<Value> synonyms = new ArrayList<>();
    boolean isClass;
    boolean isDeprecated;
  }

  private OntologyLabels(Source source, LabelReader options) {
    this.source = source;
    this.options = options;
  }

  static Labels read(RdfFile file, LabelReader options) {
    OntologyLabels ontology = new OntologyLabels(file.source(), options);
    file.forEach(ontology::take);
    return ontology.toLabels();
  }

  private void take(Statement statement) {
    IRI predicate = statement.getPredicate();
    Value object = statement.getObject();
    if (predicate.equals(RDFS.SUBCLASSOF) || (predicate.equals(RDF.TYPE) && CLASS_TYPES.contains(object))) {
      subjectOf(statement).isClass = true;
    } else if (LABELS.contains(predicate) && object.isLiteral()) {
      subjectOf(statement).labels.add(object.stringValue());
    } else if (options.synonyms() && SYNONYMS.contains(predicate.stringValue())) {
      subjectOf(statement).synonyms.add(object);
    } else if (predicate.equals(OWL.DEPRECATED) && TRUE.contains(object.stringValue().strip())) {
      subjectOf(statement).isDeprecated = true;
    } else if (predicate.equals(OWL.IMPORTS)) {
      imports.add(object.stringValue());
    } else if (predicate.equals(RDF.TYPE) && object.equals(OWL.ONTOLOGY) && statement.getSubject().isIRI()) {
      result.setOntology(statement.getSubject().stringValue());
    }
  }

  private Node subjectOf(Statement statement) {
    return nodes.computeIfAbsent(statement.getSubject(), unseen -> new Node());
  }

  private Labels toLabels() {
    nodes.forEach(
        (subject, node) -> {
          if (node.isClass && subject instanceof IRI iri && !VOCABULARIES.contains(iri.getNamespace())) {
            addClass(iri.stringValue(), node);
          }
        });
    Labels labels = result.build();
    if (labels.labels().isEmpty()) {
      String hint = imports.isEmpty() ? "" : "; its imports are never fetched, so merge them into it first";
      throw source.error("the file has no class with a label or a name to compare" + hint);
    }
    warn(imports, "imported, but never fetched; merge imports into the file to match their classes");
    warn(deprecated, "deprecated, and so left out");
    warn(namedByIri, "without a label, so the end of the IRI is used; see --split-camel-case");
    warn(nameless, "without a label, and so left out");
    if (options.synonyms() && !hasSynonyms) {
      source.warn("no class has a synonym");
    }
    return labels;
  }

  private void addClass(String iri, Node node) {
    if (!Labels.isPrintable(iri)) {
      throw source.error("the IRI " + Source.quote(iri) + " holds a tab, a line break or a control code");
    }
    result.addId(iri);
    if (node.isDeprecated) {
      deprecated.add(iri);
      return;
    }
    List<String> texts = new ArrayList<>(usable(node.labels.stream()));
    String name = Iris.localName(iri);
    if (texts.isEmpty() && !SERIAL_NUMBER.matcher(name).find()) {
      namedByIri.add(iri);
      texts.add(name);
    }
    hasSynonyms |= texts.addAll(usable(node.synonyms.stream().flatMap(this::textsOf)));
    if (texts.isEmpty()) {
      nameless.add(iri);
    }
    texts.forEach(text -> result.addLabel(iri, text, Labels.NO_GROUP));
  }

  /** A synonym is a literal or, in the older form of oboInOwl, a node with a label. */
  private Stream<String> textsOf(Value synonym) {
    return synonym.isLiteral()
        ? Stream.of(synonym.stringValue())
        : Stream.ofNullable(nodes.get(synonym)).flatMap(node -> node.labels.stream());
  }

  private List<String> usable(Stream<String> texts) {
    return texts.map(String::strip).filter(options::canMatch).toList();
  }

  private void warn(List<String> iris, String state) {
    if (!iris.isEmpty()) {
      String others = iris.size() == 1 ? " is " : " and " + (iris.size() - 1) + " more are ";
      source.warn(Source.quote(iris.get(0)) + others + state);
    }
  }
}
