package dev.belay.apps.ontology;

import dev.belay.apps.table.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.rio.helpers.BasicParserSettings;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;
import org.eclipse.rdf4j.rio.rdfxml.RDFXMLParser;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * RDF4J's parser, changed to keep IRIs as the file spells them. RDF4J normalises xml:base before a subclass sees it,
 * which turns http://myFarm#Wheat into http://myfarm/#Wheat. So RDF4J is given a numbered alias for each base, and this
 * class resolves the IRIs.
 */
final class ExactRdfXmlParser extends RDFXMLParser {
  private static final String ALIAS = "base:";

  private final Source source;
  private final XmlBase xmlBase;
  private final List<String> aliasedBases = new ArrayList<>();

  /** The base of the element that RDF4J is processing. It may be one element behind {@link #xmlBase}. */
  private String base;

  ExactRdfXmlParser(OntologyFile file) throws IOException {
    source = file.source();
    xmlBase = new XmlBase(file.location());
    xmlBase.setParent(file.xmlReader());
    set(XMLParserSettings.CUSTOM_XML_READER, new Aliases());
    // One odd identifier, or a space in one cross-reference, should not cost the whole ontology.
    set(BasicParserSettings.VERIFY_URI_SYNTAX, false);
    set(XMLParserSettings.FAIL_ON_INVALID_NCNAME, false);
    set(XMLParserSettings.FAIL_ON_DUPLICATE_RDF_ID, false);
  }

  @Override
  protected void setBaseURI(String iri) {
    base = iri.startsWith(ALIAS) ? aliasedBases.get(Integer.parseInt(iri.substring(ALIAS.length()))) : iri;
  }

  @Override
  protected IRI resolveURI(String reference) {
    return createURI(XmlBase.resolve(base, reference));
  }

  private final class Aliases extends XMLFilterImpl {
    private boolean atRoot = true;

    Aliases() {
      super(xmlBase);
    }

    @Override
    public void startElement(String namespace, String name, String qualifiedName, Attributes attributes)
        throws SAXException {
      if (atRoot && (namespace.isEmpty() || name.equals("html"))) {
        throw source.error("this is not RDF/XML: it starts with <" + qualifiedName + ">, not <rdf:RDF>");
      }
      atRoot = false;
      int index = attributes.getIndex(XmlBase.ATTRIBUTE);
      super.startElement(namespace, name, qualifiedName, index < 0 ? attributes : withAlias(attributes, index));
    }

    private Attributes withAlias(Attributes attributes, int index) {
      AttributesImpl copy = new AttributesImpl(attributes);
      copy.setValue(index, ALIAS + aliasedBases.size());
      aliasedBases.add(xmlBase.resolve(""));
      return copy;
    }
  }
}
