package dev.belay.apps.ontology;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.RDFParser;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.turtle.TurtleParser;

/** Reads RDF/XML and Turtle with RDF4J, holding none of the statements. */
final class RdfReader {
  private static final Pattern LOCATION = Pattern.compile("\\s*\\[line -?\\d+(, column -?\\d+)?]$");

  private RdfReader() {}

  static void read(OntologyFile file, Consumer<Statement> action) throws IOException {
    RDFParser parser = file.syntax() == Syntax.TURTLE ? new StrictTurtleParser() : new ExactRdfXmlParser(file);
    parser.set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false);
    parser.setRDFHandler(
        new AbstractRDFHandler() {
          @Override
          public void handleStatement(Statement statement) {
            action.accept(statement);
          }
        });
    try (BOMInputStream in = file.open()) {
      if (file.declaresEncoding(in)) {
        parser.parse(in, file.location());
      } else {
        parser.parse(OntologyFile.reader(in), file.location());
      }
    } catch (RDFParseException e) {
      throw file.malformed(e.getLineNumber(), LOCATION.matcher(e.getMessage()).replaceAll(""));
    } catch (IllegalArgumentException e) {
      throw file.malformed(0, e.getMessage()); // The parsers let some bad IRIs through as this.
    } catch (StackOverflowError e) {
      throw file.source().error("the brackets are nested too deeply");
    }
  }

  /** Works around two bugs in RDF4J 5.2. */
  private static final class StrictTurtleParser extends TurtleParser {
    private String base;

    @Override
    protected void setBaseURI(String iri) {
      super.setBaseURI(iri);
      base = iri;
    }

    /** RDF4J takes any reference with a colon, such as #GO:01, for a whole IRI. */
    @Override
    protected IRI createURI(String reference) {
      return super.createURI(XmlBase.resolve(base, reference));
    }

    /** RDF4J takes a stray full stop for an empty number and does not consume it, so an unclosed list never ends. */
    @Override
    protected Literal parseNumber() throws IOException {
      Literal number = super.parseNumber();
      if (number.getLabel().isEmpty()) {
        reportFatalError("a value or a ')' is missing before the '.'");
      }
      return number;
    }
  }
}
