package dev.belay.apps.ontology;

import dev.belay.apps.table.Source;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.eclipse.rdf4j.common.net.ParsedIRI;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.XMLFilterImpl;

/** A filter that follows xml:base, so as to resolve relative IRIs without normalising them. */
public class XmlBase extends XMLFilterImpl {
  static final String ATTRIBUTE = "xml:base";

  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][\\w+.-]*:");

  private final Deque<String> bases = new ArrayDeque<>();

  /** Takes the base outside the root element. */
  public XmlBase(String location) {
    bases.push(location);
  }

  /** Resolves as RFC 3986 says, which changes neither the case nor the escapes of either part. */
  static String resolve(String base, String reference) {
    if (SCHEME.matcher(reference).lookingAt()) {
      return reference;
    }
    String path = withoutFragment(reference);
    try {
      String document = path.isEmpty() ? withoutFragment(base) : ParsedIRI.create(base).resolve(path);
      return document + reference.substring(path.length());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          Source.quote(reference) + " is not a valid IRI relative to " + Source.quote(base), e);
    }
  }

  /** Returns an IRI of the current element in full. */
  public String resolve(String reference) {
    return resolve(bases.element(), reference);
  }

  @Override
  public void startElement(String namespace, String name, String qualifiedName, Attributes attributes)
      throws SAXException {
    String base = attributes.getValue(ATTRIBUTE);
    bases.push(base == null ? bases.element() : resolve(base));
    super.startElement(namespace, name, qualifiedName, attributes);
  }

  @Override
  public void endElement(String namespace, String name, String qualifiedName) throws SAXException {
    super.endElement(namespace, name, qualifiedName);
    bases.pop();
  }

  private static String withoutFragment(String iri) {
    int hash = iri.indexOf('#');
    return hash < 0 ? iri : iri.substring(0, hash);
  }
}
