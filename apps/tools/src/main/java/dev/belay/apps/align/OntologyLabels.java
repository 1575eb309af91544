package dev.belay.apps.align;

import dev.belay.apps.ontology.OntologyFile;
import dev.belay.apps.table.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.RDFS;
import org.eclipse.rdf4j.model.vocabulary.SKOS;
import org.eclipse.rdf4j.model.vocabulary.SKOSXL;

/** Reads the named classes of an ontology, and its properties if asked, with their labels in every language. */
final class OntologyLabels {
  private static final String OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#";
  private static final Set<Value> CLASS_TYPES = Set.of(OWL.CLASS, RDFS.CLASS, SKOS.CONCEPT);
  private static final Set<Value> PROPERTY_TYPES =
      Set.of(
          RDF.PROPERTY,
          OWL.OBJECTPROPERTY,
          OWL.DATATYPEPROPERTY,
          OWL.FUNCTIONALPROPERTY,
          OWL.INVERSEFUNCTIONALPROPERTY,
          OWL.SYMMETRICPROPERTY,
          OWL.TRANSITIVEPROPERTY);
  private static final Set<IRI> LABELS = Set.of(RDFS.LABEL, SKOS.PREF_LABEL, SKOSXL.PREF_LABEL, SKOSXL.LITERAL_FORM);
  private static final Set<String> SYNONYMS =
      Set.of(
          SKOS.ALT_LABEL.stringValue(),
          SKOSXL.ALT_LABEL.stringValue(),
          OBO_IN_OWL + "hasSynonym",
          OBO_IN_OWL + "hasExactSynonym",
          OBO_IN_OWL + "hasRelatedSynonym",
          OBO_IN_OWL + "hasBroadSynonym",
          OBO_IN_OWL + "hasNarrowSynonym");
  private static final Set<String> TRUE = Set.of("true", "1");

  /** Built-in namespaces. Ontologies also declare their classes, such as owl:Thing, which would match trivially. */
  private static final Set<String> VOCABULARIES =
      Set.of(OWL.NAMESPACE, RDF.NAMESPACE, RDFS.NAMESPACE, SKOS.NAMESPACE, SKOSXL.NAMESPACE, OBO_IN_OWL);

  private final Source source;
  private final LabelReader options;
  private final Labels.Builder result = new Labels.Builder();

  /** Statements come in any order, so this holds every subject that may turn out to be an entity or a label. */
  private final Map<Value, Node> nodes = new LinkedHashMap<>();

  private final List<String> imports = new ArrayList<>();
  private final List<String> deprecated = new ArrayList<>();
  private final List<String> namedByIri = new ArrayList<>();
  private final List<String> nameless = new ArrayList<>();
  private boolean hasSynonyms;

  private static final class Node {
    final List<Value> labels = new ArrayList<>();
    final List<Value> synonyms = new ArrayList<>();
    boolean isClass;
    boolean isProperty;
    boolean isDeprecated;
  }

  private OntologyLabels(Source source, LabelReader options) {
    this.source = source;
    this.options = options;
  }

  static Labels read(OntologyFile file, LabelReader options) {
    OntologyLabels ontology = new OntologyLabels(file.source(), options);
    file.forEach(ontology::take);
    return ontology.toLabels();
  }

  private void take(Statement statement) {
    IRI predicate = statement.getPredicate();
    Value object = statement.getObject();
    if (predicate.equals(RDFS.SUBCLASSOF) || (predicate.equals(RDF.TYPE) && CLASS_TYPES.contains(object))) {
      subjectOf(statement).isClass = true;
    } else if (options.properties() && predicate.equals(RDF.TYPE) && PROPERTY_TYPES.contains(object)) {
      subjectOf(statement).isProperty = true;
    } else if (LABELS.contains(predicate)) {
      subjectOf(statement).labels.add(object);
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
    Map<String, Node> entities = new LinkedHashMap<>();
    nodes.forEach(
        (subject, node) -> {
          if ((node.isClass || node.isProperty) && subject instanceof IRI iri && !isBuiltIn(iri)) {
            entities.put(iri.stringValue(), node);
          }
        });
    SerialNumbers serialNumbers = new SerialNumbers(List.copyOf(entities.keySet()));
    entities.forEach((iri, node) -> addEntity(iri, node, serialNumbers));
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

  private static boolean isBuiltIn(IRI iri) {
    return VOCABULARIES.contains(iri.getNamespace());
  }

  private void addEntity(String iri, Node node, SerialNumbers serialNumbers) {
    if (!Labels.isPrintable(iri)) {
      throw source.error("the IRI " + Source.quote(iri) + " holds a tab, a line break or a control code");
    }
    result.addId(iri);
    if (node.isDeprecated) {
      deprecated.add(iri);
      return;
    }
    List<String> texts = new ArrayList<>(textsOf(node.labels));
    if (texts.isEmpty() && !serialNumbers.isSerial(iri)) {
      namedByIri.add(iri);
      texts.add(Iris.localName(iri));
    }
    hasSynonyms |= texts.addAll(textsOf(node.synonyms));
    if (texts.isEmpty()) {
      nameless.add(iri);
    }
    String kind = node.isClass ? "class" : "property";
    texts.forEach(text -> result.addLabel(iri, List.of(text), options.properties() ? kind : Labels.NO_GROUP));
  }

  private List<String> textsOf(List<Value> labels) {
    return labels.stream()
        .flatMap(this::literalsOf)
        .map(literal -> literal.stringValue().strip())
        .filter(options::canMatch)
        .toList();
  }

  /** A label is a literal or, in SKOS-XL and the older form of oboInOwl, a node that has one. */
  private Stream<Value> literalsOf(Value label) {
    return label.isLiteral()
        ? Stream.of(label)
        : Stream.ofNullable(nodes.get(label)).flatMap(node -> node.labels.stream()).filter(Value::isLiteral);
  }

  private void warn(List<String> iris, String state) {
    if (!iris.isEmpty()) {
      String others = iris.size() == 1 ? " is " : " and " + (iris.size() - 1) + " more are ";
      source.warn(Source.quote(iris.get(0)) + others + state);
    }
  }
}
