package dev.belay.apps.align;

import dev.belay.apps.ontology.OntologyFile;
import dev.belay.apps.ontology.XmlBase;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;

/**
 * Finds the cells of an alignment in XML, which is often not valid RDF. A cell is any element with an entity1 or an
 * entity2 inside it, in any namespace.
 */
final class AlignmentXml extends XmlBase {
  private final List<AlignmentCell> cells = new ArrayList<>();
  private final Deque<Element> open = new ArrayDeque<>(List.of(new Element()));

  private static final class Element {
    final AlignmentCell cell = new AlignmentCell();
    final StringBuilder text = new StringBuilder();
    boolean isCell;

    /** What the element points to, by an attribute or by a child. It takes precedence over the text. */
    Optional<String> target = Optional.empty();
  }

  private AlignmentXml(String location) {
    super(location);
  }

  static List<AlignmentCell> cellsOf(OntologyFile file) {
    AlignmentXml reader = new AlignmentXml(file.location());
    file.readXml(reader);
    return reader.cells;
  }

  @Override
  public void startElement(String namespace, String name, String qualifiedName, Attributes attributes)
      throws SAXException {
    super.startElement(namespace, name, qualifiedName, attributes);
    open.element().target = Optional.of(valueOf(attributes, "about").map(this::resolve).orElse(AlignmentCell.UNNAMED));
    Element element = new Element();
    element.target = valueOf(attributes, "resource").map(this::resolve);
    valueOf(attributes, "relation").ifPresent(relation -> element.cell.add("relation", relation));
    open.push(element);
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    open.element().text.append(characters, start, length);
  }

  @Override
  public void endElement(String namespace, String name, String qualifiedName) throws SAXException {
    super.endElement(namespace, name, qualifiedName);
    Element element = open.pop();
    if (element.isCell) {
      cells.add(element.cell);
    }
    if (AlignmentCell.isPart(name)) {
      open.element().cell.add(name, element.target.orElseGet(element.text::toString));
      open.element().isCell |= !name.equals("relation");
    }
  }

  private static Optional<String> valueOf(Attributes attributes, String name) {
    return IntStream.range(0, attributes.getLength())
        .filter(i -> attributes.getLocalName(i).equals(name))
        .mapToObj(i -> attributes.getValue(i).strip())
        .findFirst();
  }
}
