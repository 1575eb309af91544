package dev.belay.apps.ontology;

import dev.belay.apps.table.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.xml.transform.TransformerConfigurationException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXTransformerFactory;
import javax.xml.transform.sax.TransformerHandler;
import javax.xml.transform.stream.StreamResult;
import org.eclipse.rdf4j.model.Statement;
import org.obolibrary.obo2owl.OWLAPIObo2Owl;
import org.obolibrary.oboformat.model.Clause;
import org.obolibrary.oboformat.model.Frame;
import org.obolibrary.oboformat.parser.OBOFormatConstants.OboFormatTag;
import org.obolibrary.oboformat.parser.OBOFormatParser;
import org.obolibrary.oboformat.parser.OBOFormatParserException;
import org.semanticweb.owlapi.io.StringDocumentSource;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLImportsDeclaration;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyCreationException;
import org.semanticweb.owlapi.model.OWLOntologyLoaderConfiguration;
import org.semanticweb.owlapi.model.OWLOntologyManager;
import org.semanticweb.owlapi.model.OWLRuntimeException;
import org.semanticweb.owlapi.owlxml.parser.OWLXMLParser;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.XMLFilterImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLDataFactoryImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLOntologyFactoryImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLOntologyImpl;
import uk.ac.manchester.cs.owl.owlapi.OWLOntologyManagerImpl;
import uk.ac.manchester.cs.owl.owlapi.concurrent.NoOpReadWriteLock;

/** Reads OWL/XML and OBO with the OWL API, which is given the file's text and no way to reach anything else. */
final class OwlApiReader {
  /** The OBO parser stops at the first of these, and silently drops the rest of the file. */
  private static final Pattern INSTANCE_STANZA = Pattern.compile("(?ms)^\\[Instance].*?(?=^\\[|\\z)");

  /** The line of an OWL/XML error is that of the copy, and not of the file. */
  private static final Pattern LOCATION = Pattern.compile("LINENO: \\d+ - |\nLINE: .*| \\(Line \\d+\\)");

  private OwlApiReader() {}

  static void read(OntologyFile file, Consumer<Statement> action) throws IOException {
    OWLOntology ontology = new OfflineManager().emptyOntology();
    try {
      if (file.syntax() == Syntax.OBO) {
        parseObo(file, ontology);
      } else {
        parseOwlXml(file, ontology);
      }
      new OwlStatements(action).describe(ontology);
    } catch (OBOFormatParserException e) {
      throw file.malformed(e.getLineNo(), LOCATION.matcher(e.getMessage()).replaceAll(""));
    } catch (OWLRuntimeException | IllegalArgumentException | IllegalStateException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      // That exception's message is about the parser, and not the file.
      boolean lacksPart = cause instanceof IllegalStateException;
      String message = lacksPart ? "an IRI or a part of an axiom is missing" : String.valueOf(cause.getMessage());
      throw file.malformed(0, LOCATION.matcher(message).replaceAll(""));
    }
  }

  private static void parseObo(OntologyFile file, OWLOntology ontology) throws IOException {
    String text;
    try (InputStream in = file.openBytes()) {
      text = TextFile.read(file.source(), in);
    }
    String terms = INSTANCE_STANZA.matcher(text).replaceAll(stanza -> stanza.group().replaceAll(".", ""));
    new OboConverter(ontology.getOWLOntologyManager())
        .convert(new OBOFormatParser().parse(new StringReader(terms)), ontology);
  }

  private static void parseOwlXml(OntologyFile file, OWLOntology ontology) {
    PlainCopy copy = new PlainCopy();
    file.readXml(copy);
    // Without an xml:base, authors mean #Wheat to be in the ontology, wherever its file is.
    IRI base = IRI.create(Objects.requireNonNullElse(copy.ontologyIri, file.location()));
    StringDocumentSource text = new StringDocumentSource(copy.text.toString(), base, null, null);
    new OWLXMLParser().parse(text, ontology, new OWLOntologyLoaderConfiguration());
  }

  /** Gives ids the namespaces of the header's idspace lines, which the OWL API 5.5 parses and then ignores. */
  private static final class OboConverter extends OWLAPIObo2Owl {
    OboConverter(OWLOntologyManager manager) {
      super(manager);
    }

    @Override
    public void trHeaderFrame(Frame header) {
      for (Clause space : header.getClauses(OboFormatTag.TAG_IDSPACE)) {
        idSpaceMap.put(space.getValue(String.class), space.getValue2(String.class));
      }
      super.trHeaderFrame(header);
    }
  }

  /** Writes XML again with its entities expanded and no DTD, which leaves another parser nothing to fetch. */
  private static final class PlainCopy extends XMLFilterImpl {
    final StringWriter text = new StringWriter();
    String ontologyIri;

    PlainCopy() {
      try {
        TransformerHandler writer =
            ((SAXTransformerFactory) TransformerFactory.newDefaultInstance()).newTransformerHandler();
        writer.setResult(new StreamResult(text));
        setContentHandler(writer);
      } catch (TransformerConfigurationException e) {
        throw new IllegalStateException("the JDK cannot write XML", e);
      }
    }

    @Override
    public void startElement(String namespace, String name, String qualifiedName, Attributes attributes)
        throws SAXException {
      if (name.equals("Ontology")) {
        ontologyIri = attributes.getValue("ontologyIRI");
      }
      super.startElement(namespace, name, qualifiedName, attributes);
    }
  }

  private static final class OfflineManager extends OWLOntologyManagerImpl {
    private static final long serialVersionUID = 1;

    OfflineManager() {
      super(new OWLDataFactoryImpl(), new NoOpReadWriteLock());
      getOntologyFactories().add(new OWLOntologyFactoryImpl(OWLOntologyImpl::new));
    }

    OWLOntology emptyOntology() {
      try {
        return createOntology();
      } catch (OWLOntologyCreationException e) {
        throw new IllegalStateException("the OWL API cannot make an empty ontology", e);
      }
    }

    /** Both parsers load imports through this alone. */
    @Override
    public void makeLoadImportRequest(OWLImportsDeclaration declaration, OWLOntologyLoaderConfiguration settings) {}
  }
}
