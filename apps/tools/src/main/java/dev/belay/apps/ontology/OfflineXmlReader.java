package dev.belay.apps.ontology;

import dev.belay.apps.table.Source;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * An XML parser that reads one file and fetches nothing. A reference to anything external gives a warning or an error.
 *
 * <p>Internal entities work. Ontology editors use one in nearly every IRI, so any large ontology exceeds the JDK's
 * fixed limits. The limits here grow with the file's size, and still stop a small file whose entities expand without
 * end.
 */
final class OfflineXmlReader extends XMLFilterImpl {
  private static final long BASE_EXPANSIONS = 100_000;
  private static final long BASE_EXPANDED_CHARACTERS = 10_000_000;
  private static final long EXPANDED_CHARACTERS_PER_BYTE = 10;
  private static final long NO_LIMIT = 0;

  private final Source source;
  private Locator locator;

  OfflineXmlReader(Source source, long fileBytes) {
    this.source = source;
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
      setParent(factory.newSAXParser().getXMLReader());
      setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      setFeature("http://xml.org/sax/features/external-general-entities", false);
      setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
      setProperty("http://xml.org/sax/properties/lexical-handler", new Declarations());
      setProperty("http://xml.org/sax/properties/declaration-handler", new Declarations());
      setLimit("entityExpansionLimit", BASE_EXPANSIONS + fileBytes);
      setLimit("entityReplacementLimit", BASE_EXPANSIONS + fileBytes);
      setLimit("totalEntitySizeLimit", BASE_EXPANDED_CHARACTERS + EXPANDED_CHARACTERS_PER_BYTE * fileBytes);
      setLimit("maxGeneralEntitySizeLimit", NO_LIMIT); // The total covers it.
      setLimit("maxElementDepth", NO_LIMIT); // An RDF list nests once per member, and the parser does not recurse.
    } catch (ParserConfigurationException | SAXException e) {
      throw new IllegalStateException("the JDK's XML parser lacks a documented setting", e);
    }
  }

  @Override
  public void setDocumentLocator(Locator locator) {
    this.locator = locator;
    super.setDocumentLocator(locator);
  }

  /** The last defence: the RDF parser sets the features again, from defaults that system properties can change. */
  @Override
  public InputSource resolveEntity(String publicId, String systemId) {
    throw source.error(locator.getLineNumber(), Source.quote(systemId) + " is needed, but nothing is ever fetched");
  }

  /** Skipping an entity would silently change a label. */
  @Override
  public void skippedEntity(String name) {
    if (!name.startsWith("%")) {
      throw source.error(
          locator.getLineNumber(), "the entity &" + name + "; is not in the file, and nothing is ever fetched");
    }
  }

  private void setLimit(String name, long value) throws SAXException {
    setProperty("jdk.xml." + name, Long.toString(Math.min(value, Integer.MAX_VALUE)));
  }

  /** Warns of external declarations: the parser silently drops their entities from attributes. */
  private final class Declarations extends DefaultHandler2 {
    @Override
    public void startDTD(String name, String publicId, String systemId) {
      if (systemId != null) {
        warnUnread(systemId);
      }
    }

    @Override
    public void externalEntityDecl(String name, String publicId, String systemId) {
      if (name.startsWith("%")) {
        warnUnread(systemId);
      }
    }

    private void warnUnread(String systemId) {
      source.warn(
          locator.getLineNumber(),
          "the DTD " + Source.quote(systemId) + " is not fetched, so IRIs that use its entities will be wrong");
    }
  }
}
