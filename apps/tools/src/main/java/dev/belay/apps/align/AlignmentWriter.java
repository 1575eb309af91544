package dev.belay.apps.align;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.XSD;

/**
 * Writes the OAEI Alignment format. It is RDF/XML, but many tools read it as XML of one fixed shape, which a general
 * RDF writer would not keep.
 */
final class AlignmentWriter {
  /** As the OAEI's own references have it. */
  static final String NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment";

  static final String EQUIVALENCE = "=";

  /** The format has no place for labels, but allows elements from other vocabularies. */
  private static final String SSSOM = "https://w3id.org/sssom/";

  /** XML 1.0 has no way to write these, not even as references. */
  private static final Pattern NOT_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private static final String REPLACEMENT_CHARACTER = "\uFFFD";

  private final XMLStreamWriter xml;
  private int depth;

  /** What is said of the alignment as a whole. */
  record Head(Optional<String> leftOntology, Optional<String> rightOntology, boolean isOneToOne) {}

  private AlignmentWriter(XMLStreamWriter xml) {
    this.xml = xml;
  }

  /** Declares the text to be UTF-8. */
  static void write(Writer out, Head head, List<Pair> pairs, boolean withLabels) throws IOException {
    try {
      new AlignmentWriter(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out))
          .document(head, pairs, withLabels);
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  private void document(Head head, List<Pair> pairs, boolean withLabels) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    open("rdf:RDF");
    xml.writeDefaultNamespace(NAMESPACE);
    xml.writeNamespace("rdf", RDF.NAMESPACE);
    if (withLabels) {
      xml.writeNamespace("sssom", SSSOM);
    }
    open("Alignment");
    text("xml", "yes");
    text("level", "0");
    text("type", head.isOneToOne() ? "??" : "**");
    ontology("onto1", head.leftOntology());
    ontology("onto2", head.rightOntology());
    for (Pair pair : pairs) {
      cell(pair, withLabels);
    }
    close();
    close();
    newLine();
    xml.flush();
  }

  private void ontology(String name, Optional<String> iri) throws XMLStreamException {
    if (iri.isPresent()) {
      open(name);
      link("Ontology", "rdf:about", iri.get());
      close();
    }
  }

  private void cell(Pair pair, boolean withLabels) throws XMLStreamException {
    open("map");
    open("Cell");
    link("entity1", "rdf:resource", pair.leftId());
    link("entity2", "rdf:resource", pair.rightId());
    text("relation", EQUIVALENCE);
    newLine();
    xml.writeStartElement("measure");
    xml.writeAttribute("rdf:datatype", XSD.FLOAT.stringValue());
    xml.writeCharacters(pair.scoreText());
    xml.writeEndElement();
    if (withLabels) {
      text("sssom:subject_label", pair.leftLabel());
      text("sssom:object_label", pair.rightLabel());
    }
    close();
    close();
  }

  private void link(String name, String attribute, String id) throws XMLStreamException {
    newLine();
    xml.writeEmptyElement(name);
    xml.writeAttribute(attribute, Iris.of(id));
  }

  private void text(String name, String text) throws XMLStreamException {
    newLine();
    xml.writeStartElement(name);
    String[] parts = NOT_XML.matcher(text).replaceAll(REPLACEMENT_CHARACTER).split("\r", -1);
    xml.writeCharacters(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      xml.writeEntityRef("#13"); // A bare carriage return would be read as a line feed.
      xml.writeCharacters(parts[i]);
    }
    xml.writeEndElement();
  }

  private void open(String name) throws XMLStreamException {
    newLine();
    xml.writeStartElement(name);
    depth++;
  }

  private void close() throws XMLStreamException {
    depth--;
    newLine();
    xml.writeEndElement();
  }

  private void newLine() throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
  }
}
