package dev.belay.apps.align;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.apps.table.Source;
import dev.belay.cli.InputException;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.RDFParser;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;
import org.eclipse.rdf4j.rio.rdfxml.RDFXMLParser;
import org.eclipse.rdf4j.rio.turtle.TurtleParser;

/**
 * A file of RDF/XML or Turtle, gzipped or not. Its contents tell which, since ".owl" is used for every syntax.
 *
 * @param isXml whether it is RDF/XML
 */
record RdfFile(Source source, boolean isXml) {
  private static final int HEAD_BYTES = 1 << 16;

  /** RDF/XML shrinks to a twentieth or so. */
  private static final int GZIP_RATIO = 40;

  private static final Pattern COMMENT_LINES = Pattern.compile("(?m)^\\h*#.*");
  private static final Pattern XML = Pattern.compile("<(\\?xml|!--|!DOCTYPE|!doctype|html|[\\w.:-]+\\s+xml(ns|:))");
  private static final Pattern TURTLE =
      Pattern.compile("@?(?i:prefix\\s+[^\\s:]*:|base)\\s*<|<[^\\s<>]*> +(<[^\\s<>]*>|a) +[<\"_\\[]");
  private static final Pattern TURTLE_NAME = Pattern.compile("(?i)\\.(ttl|nt)(\\.gz)?$");

  /** The functional and Manchester syntaxes, OBO and JSON. */
  private static final Pattern OTHER_SYNTAX =
      Pattern.compile("(Prefix|Ontology)(\\(|: )|format-version: |\\[Term]|(\\[\\s*)?\\{\\s*\"(@|graphs)");

  private static final Pattern LOCATION = Pattern.compile("\\s*\\[line -?\\d+(, column -?\\d+)?]$");

  /** Returns nothing for what may be a table. That includes a pipe, whose start cannot be read twice. */
  static Optional<RdfFile> detect(Source source) {
    if (!Files.isRegularFile(source.path()) || !Files.isReadable(source.path())) {
      return Optional.empty();
    }
    String head;
    try (BOMInputStream in = open(source)) {
      head = COMMENT_LINES.matcher(new String(in.readNBytes(HEAD_BYTES), encoding(in))).replaceAll("").strip();
    } catch (IOException e) {
      throw unreadable(source, e);
    }
    if (XML.matcher(head).lookingAt()) {
      return Optional.of(new RdfFile(source, true));
    }
    if (OTHER_SYNTAX.matcher(head).lookingAt()) {
      throw source.error("this syntax for ontologies is not supported; save the file as RDF/XML or Turtle");
    }
    boolean isTurtle = TURTLE.matcher(head).lookingAt() || TURTLE_NAME.matcher(source.path().toString()).find();
    return isTurtle ? Optional.of(new RdfFile(source, false)) : Optional.empty();
  }

  /** Hands over the statements in the order of the file, holding none of them. */
  void forEach(Consumer<Statement> action) {
    String base = source.path().toAbsolutePath().normalize().toUri().toString();
    try (BOMInputStream in = open(source)) {
      RDFParser parser = isXml ? xmlParser() : new StrictTurtleParser();
      parser.set(BasicParserSettings.PROCESS_ENCODED_RDF_STAR, false);
      parser.setRDFHandler(
          new AbstractRDFHandler() {
            @Override
            public void handleStatement(Statement statement) {
              action.accept(statement);
            }
          });
      if (isXml && !in.hasBOM()) {
        parser.parse(in, base);
      } else {
        // A mark outranks an XML declaration, which editors leave as it was. A decoder reports what a charset hides.
        parser.parse(new BufferedReader(new InputStreamReader(in, encoding(in).newDecoder())), base);
      }
    } catch (RDFParseException e) {
      throw malformed(e);
    } catch (IOException e) {
      throw unreadable(source, e);
    } catch (IllegalArgumentException e) {
      // The parsers let some bad IRIs through as this.
      throw malformed(new RDFParseException(e.getMessage()));
    } catch (StackOverflowError e) {
      throw source.error("the brackets are nested too deeply");
    }
  }

  private RDFParser xmlParser() throws IOException {
    long bytes = Files.size(source.path()) * (isGzipped(source) ? GZIP_RATIO : 1);
    return new RDFXMLParser()
        .set(XMLParserSettings.CUSTOM_XML_READER, new OfflineXmlReader(source, bytes))
        // A space in one cross-reference should not cost the whole ontology.
        .set(BasicParserSettings.VERIFY_URI_SYNTAX, false);
  }

  private InputException malformed(RDFParseException e) {
    String cause = "not valid " + (isXml ? "RDF/XML: " : "Turtle: ") + LOCATION.matcher(e.getMessage()).replaceAll("");
    return e.getLineNumber() > 0 ? source.error(e.getLineNumber(), cause) : source.error(cause);
  }

  private static InputException unreadable(Source source, IOException e) {
    if (e instanceof CharacterCodingException) {
      return source.error("the file is damaged or in another encoding; save it again as UTF-8");
    }
    return source.error(e instanceof EOFException ? "the file is cut short" : "cannot be read: " + e.getMessage());
  }

  private static BOMInputStream open(Source source) throws IOException {
    boolean gzipped = isGzipped(source);
    InputStream file = Files.newInputStream(source.path());
    try {
      return BOMInputStream.builder()
          .setInputStream(gzipped ? new GZIPInputStream(file, HEAD_BYTES) : file)
          .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
          .get();
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private static boolean isGzipped(Source source) throws IOException {
    try (InputStream in = Files.newInputStream(source.path())) {
      return (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
    }
  }

  private static Charset encoding(BOMInputStream in) throws IOException {
    return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
  }

  /** RDF4J 5.2 takes a stray full stop for an empty number and does not consume it, so an unclosed list never ends. */
  private static final class StrictTurtleParser extends TurtleParser {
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
