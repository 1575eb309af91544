package dev.belay.apps.align;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.rdf4j.common.net.ParsedIRI;

/** Converts between ids, which may be any text, and the IRIs that RDF needs. */
final class Iris {
  private static final Pattern HIERARCHICAL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  /** Characters that are illegal in an IRI, but occur in real ontologies. */
  private static final Pattern FORBIDDEN = Pattern.compile("[ \"<>\\\\^`{|}]");

  private static final Pattern OBO_TERM =
      Pattern.compile("http://purl\\.obolibrary\\.org/obo/([A-Za-z]\\w*?)_([^#/]+)");

  private Iris() {}

  /** Returns an IRI as it is, and any other id as a relative reference whose {@link #localName} is that id. */
  static String of(String id) {
    String iri =
        HIERARCHICAL.matcher(id).lookingAt() ? FORBIDDEN.matcher(id).replaceAll(found -> encode(found.group())) : id;
    if (isAbsolute(iri)) {
      return iri;
    }
    return id.equals(".") || id.equals("..") ? id.replace(".", "%2E") : encode(id);
  }

  /** Returns what follows the last '#', or else the last '/' or ':', decoded. A text that is no IRI has none: "". */
  static String localName(String iri) {
    if (!HIERARCHICAL.matcher(iri).lookingAt() && !iri.startsWith("urn:")) {
      return "";
    }
    int cut = iri.contains("#") ? iri.lastIndexOf('#') : iri.lastIndexOf(iri.contains("/") ? '/' : ':');
    String name = iri.substring(cut + 1);
    try {
      return URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException strayPercentSign) {
      return name;
    }
  }

  /** Returns the id that an OBO file has for an IRI, such as GO:0008150. Other IRIs have none: "". */
  static String oboId(String iri) {
    Matcher term = OBO_TERM.matcher(iri);
    return term.matches() ? term.group(1) + ":" + term.group(2) : "";
  }

  private static boolean isAbsolute(String text) {
    try {
      return text.contains(":") && new ParsedIRI(text).isAbsolute();
    } catch (URISyntaxException | NumberFormatException notAnIri) {
      return false;
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
