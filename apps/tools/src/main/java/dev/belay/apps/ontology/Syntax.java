package dev.belay.apps.ontology;

import dev.belay.apps.table.Source;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The syntaxes that are read. A file's contents tell which it has, since ".owl" is used for them all. */
public enum Syntax {
  /** Also any XML that is not OWL/XML, such as an alignment. */
  RDF_XML("RDF/XML"),
  OWL_XML("OWL/XML"),
  TURTLE("Turtle"),
  OBO("OBO");

  private static final Pattern COMMENT_LINES = Pattern.compile("(?m)^\\h*#.*");
  private static final Pattern XML_START =
      Pattern.compile("<(\\?xml|!--|!DOCTYPE|!doctype|html|Alignment>|[\\w.:-]+\\s[^<>]*\\bxml(ns|:))");
  private static final Pattern COMMENT_OR_ELEMENT = Pattern.compile("(?s)<!--.*?-->|<(?:[\\w.-]+:)?([\\w.-]+)");
  private static final Pattern TURTLE_START =
      Pattern.compile("@?(?i:prefix\\s+[^\\s:]*:|base)\\s*<|<[^\\s<>]*> +(<[^\\s<>]*>|a) +[<\"_\\[]");
  private static final Pattern TURTLE_NAME = Pattern.compile("(?i)\\.(ttl|nt)(\\.gz)?$");
  private static final Pattern OBO_LINE = Pattern.compile("(?m)^(format-version:|\\[(Term|Typedef)]\\h*$)");

  /** The functional and Manchester syntaxes, and JSON. */
  private static final Pattern UNSUPPORTED_START =
      Pattern.compile("(Prefix|Ontology)(\\(|: )|(\\[\\s*)?\\{\\s*\"(@|graphs)");

  private final String title;

  Syntax(String title) {
    this.title = title;
  }

  /** Returns the syntax of a file that starts with this text, or nothing if it may be a table. */
  static Optional<Syntax> detect(Source source, String start) {
    String head = COMMENT_LINES.matcher(start).replaceAll("").strip();
    if (XML_START.matcher(head).lookingAt()) {
      return Optional.of(rootElement(head).equals("Ontology") ? OWL_XML : RDF_XML);
    }
    if (UNSUPPORTED_START.matcher(head).lookingAt()) {
      throw source.error("this syntax for ontologies is not supported; save the file as RDF/XML or Turtle");
    }
    if (TURTLE_START.matcher(head).lookingAt() || TURTLE_NAME.matcher(source.path().toString()).find()) {
      return Optional.of(TURTLE);
    }
    return OBO_LINE.matcher(head).find() ? Optional.of(OBO) : Optional.empty();
  }

  private static String rootElement(String xml) {
    return COMMENT_OR_ELEMENT.matcher(xml).results().map(found -> found.group(1)).filter(Objects::nonNull).findFirst()
        .orElse("");
  }

  @Override
  public String toString() {
    return title;
  }
}
