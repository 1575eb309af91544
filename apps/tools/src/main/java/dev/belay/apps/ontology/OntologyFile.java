package dev.belay.apps.ontology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.apps.table.Source;
import dev.belay.cli.InputException;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.eclipse.rdf4j.model.Statement;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLFilter;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;

/** A file that holds an ontology or an alignment, gzipped or not. */
public record OntologyFile(Source source, Syntax syntax) {
  private static final int HEAD_BYTES = 1 << 16;

  /** A generous estimate of how much a gzipped file expands: RDF/XML compresses about 20 times. */
  private static final int GZIP_RATIO = 40;

  /** Returns nothing for what may be a table. That includes a pipe, whose start cannot be read twice. */
  public static Optional<OntologyFile> detect(Source source) {
    if (!Files.isRegularFile(source.path()) || !Files.isReadable(source.path())) {
      return Optional.empty();
    }
    try (BOMInputStream in = open(source)) {
      String start = new String(in.readNBytes(HEAD_BYTES), encoding(in));
      return Syntax.detect(source, start).map(syntax -> new OntologyFile(source, syntax));
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /** Passes each statement to the action: in file order for RDF, and in IRI order for OWL/XML and OBO. */
  public void forEach(Consumer<Statement> action) {
    try {
      switch (syntax) {
        case RDF_XML, TURTLE -> RdfReader.read(this, action);
        case OWL_XML, OBO -> readWithOwlApi(action);
      }
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /** Passes the file through a filter as plain XML, which need not be valid RDF. */
  public void readXml(XMLFilter filter) {
    try (BOMInputStream in = open()) {
      filter.setParent(xmlReader());
      filter.setErrorHandler(new DefaultHandler()); // Otherwise the parser prints each error too.
      filter.parse(declaresEncoding(in) ? new InputSource(in) : new InputSource(reader(in)));
    } catch (SAXException e) {
      String cause = "not well-formed XML: " + e.getMessage();
      throw e instanceof SAXParseException at ? source.error(at.getLineNumber(), cause) : source.error(cause);
    } catch (IllegalArgumentException e) {
      throw source.error(e.getMessage());
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /** Returns the base of relative IRIs, until the file sets another. */
  public String location() {
    return source.path().toAbsolutePath().normalize().toUri().toString();
  }

  /** Returns a syntax error. A line of 0 or less means that it is unknown. */
  InputException malformed(long line, String cause) {
    String message = "not valid " + syntax + ": " + cause;
    return line > 0 ? source.error(line, message) : source.error(message);
  }

  BOMInputStream open() throws IOException {
    return open(source);
  }

  /** As {@link #open()}, with any byte order mark left in. */
  InputStream openBytes() throws IOException {
    return unzip(source);
  }

  XMLReader xmlReader() throws IOException {
    return new OfflineXmlReader(source, Files.size(source.path()) * (isGzipped(source) ? GZIP_RATIO : 1));
  }

  /** A byte order mark overrides the XML declaration, which editors do not update when they change the encoding. */
  boolean declaresEncoding(BOMInputStream in) throws IOException {
    return syntax != Syntax.TURTLE && !in.hasBOM();
  }

  /** Uses a decoder, which throws on malformed bytes; a charset would silently replace them. */
  static Reader reader(BOMInputStream in) throws IOException {
    return new BufferedReader(new InputStreamReader(in, encoding(in).newDecoder()));
  }

  /** A bundle leaves the OWL API out for its size. */
  private void readWithOwlApi(Consumer<Statement> action) throws IOException {
    if (getClass().getResource("/org/semanticweb/owlapi/model/OWLOntology.class") == null) {
      throw source.error(
          "this is " + syntax + ", and this copy of Belay lacks the OWL API; save the file as RDF/XML or Turtle");
    }
    OwlApiReader.read(this, action);
  }

  private static InputException unreadable(Source source, IOException e) {
    if (e instanceof CharacterCodingException) {
      return source.error("the file is damaged or in another encoding; save it again as UTF-8");
    }
    return source.error(e instanceof EOFException ? "the file is truncated" : "cannot be read: " + e.getMessage());
  }

  private static BOMInputStream open(Source source) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(unzip(source))
        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
        .get();
  }

  private static InputStream unzip(Source source) throws IOException {
    boolean gzipped = isGzipped(source);
    InputStream file = Files.newInputStream(source.path());
    try {
      return gzipped ? new GZIPInputStream(file, HEAD_BYTES) : file;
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
}
