package dev.belay.apps;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIf;

/** OBO and OWL/XML. A bundle has no OWL API, and there runs only the test of its absence. */
class AlignOwlApiTest extends AlignFixture {
  private static final String RIGHT = "R1\tnut\nR2\tcrème\nR3\tice axe\nR4\tpart of\n";
  private static final String KIT = "http://purl.obolibrary.org/obo/KIT_";
  private static final String OBO =
      """
      format-version: 1.4
      ontology: kit

      [Term]
      id: KIT:0002
      name: crème
      is_a: KIT:0001 ! nut

      [Instance]
      id: mine
      instance_of: KIT:0001

      [Term]
      id: KIT:0001
      name: nut
      synonym: "ice axe" RELATED []

      [Term]
      id: KIT:0003
      name: ice axe
      is_obsolete: true

      [Typedef]
      id: KIT:0004
      name: part of
      """;
  private static final String OBO_PAIRS = KIT + "0001\tR1\t1.0000\n" + KIT + "0002\tR2\t1.0000\n";
  private static final String AXIOMS =
      """
      <Prefix name="g" IRI="http://Example.org/gear#"/>
      <Declaration><Class IRI="#Nut"/></Declaration>
      <Declaration><ObjectProperty IRI="#part_of"/></Declaration>
      <SubClassOf><Class abbreviatedIRI="g:B"/><Class IRI="#Nut"/></SubClassOf>
      <AnnotationAssertion>
        <AnnotationProperty IRI="http://www.w3.org/2000/01/rdf-schema#label"/>
        <AbbreviatedIRI>g:B</AbbreviatedIRI>
        <Literal xml:lang="fr">crème</Literal>
      </AnnotationAssertion>
      """;
  private static final String OWL_PAIRS =
      "http://Example.org/gear#B\tR2\t1.0000\nhttp://Example.org/gear#Nut\tR1\t1.0000\n";

  @Test
  @EnabledIf("hasOwlApi")
  void oboTermsGoByTheirIris() {
    Run run = align(OBO, RIGHT, "--reference=" + write("reference", "KIT:0001\tR1\nKIT:0002\tR2\n")).succeeded();
    assertThat(run.out()).isEqualTo(OBO_PAIRS);
    assertThat(run.err()).contains("KIT_0003' is deprecated", "F1 1.000");
    assertThat(align(OBO, RIGHT, "--synonyms", "--all").out()).contains(KIT + "0001\tR3\t1.0000\n");
    assertThat(align(OBO, RIGHT, "--properties").out()).isEqualTo(OBO_PAIRS + KIT + "0004\tR4\t1.0000\n");
  }

  @Test
  @EnabledIf("hasOwlApi")
  void anIdspaceSetsTheIrisOfItsTerms() {
    assertThat(align(OBO.replace("ontology:", "idspace: KIT http://myKit/T#\nontology:"), RIGHT).out())
        .isEqualTo(OBO_PAIRS.replace(KIT, "http://myKit/T#"));
  }

  @Test
  @EnabledIf("hasOwlApi")
  void oboNeedsNoHeaderAndNoOneEncoding() {
    assertThat(align(OBO.substring(OBO.indexOf('[')), RIGHT).out()).isEqualTo(OBO_PAIRS);
    byte[] fromWindows = OBO.replace("\n", "\r\n").getBytes(UTF_16);
    assertThat(align(write("left", fromWindows), write("right", RIGHT)).out()).isEqualTo(OBO_PAIRS);
  }

  @Test
  @EnabledIf("hasOwlApi")
  void inOwlXmlTheBaseIsTheOntologyUnlessTheFileSetsOne() {
    assertThat(align(owlXml("", AXIOMS), RIGHT).succeeded().out()).isEqualTo(OWL_PAIRS);
    String based = owlXml("", AXIOMS).replace("ontologyIRI", "xml:base='http://myKit' ontologyIRI");
    assertThat(align(based, RIGHT, "--properties").out()).contains("http://myKit#Nut\tR1", "http://myKit#part_of\tR4");
  }

  @Test
  @EnabledIf("hasOwlApi")
  void aBrokenFileIsRefusedWithTheCause() {
    align(OBO.replace("name: nut", "name nut"), RIGHT).assertMistake("left, line 15", "not valid OBO");
    align(owlXml("", AXIOMS + "<Declaration>"), RIGHT).assertMistake("left, line", "not well-formed XML");
    align(owlXml("", "<Declaration><Class/></Declaration>"), RIGHT).assertMistake("not valid OWL/XML", "an IRI");
    align(owlXml("", ""), RIGHT).assertMistake("left", "no class");
  }

  /** The server never answers, so a fetch would hang; and any connection would be waiting to be accepted. */
  @Test
  @EnabledIf("hasOwlApi")
  @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
  void nothingIsFetched() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0)).configureBlocking(false);
      String address = "http://127.0.0.1:" + server.socket().getLocalPort() + "/more";

      Run obo = align(OBO.replace("ontology:", "import: " + address + "\nontology:"), RIGHT);
      assertThat(obo.out()).isEqualTo(OBO_PAIRS);
      assertThat(obo.err()).contains("imported, but never fetched");

      String importer = "<Import>" + address + "</Import>" + AXIOMS;
      Run owl = align(owlXml("<!DOCTYPE Ontology SYSTEM '" + address + "'>", importer), RIGHT);
      assertThat(owl.out()).isEqualTo(OWL_PAIRS);
      assertThat(owl.err()).contains("imported, but never fetched", "is not fetched");

      String doctype = "<!DOCTYPE Ontology [<!ENTITY label SYSTEM '" + address + "'>]>";
      align(owlXml(doctype, AXIOMS.replace("crème", "&label;")), RIGHT).assertMistake("&label; is not in the file");
      assertThat(server.accept()).isNull();
    }
  }

  @Test
  @DisabledIf("hasOwlApi")
  void withoutTheOwlApiBothAreRefusedWithWhatToSaveInstead() {
    align(OBO, RIGHT).assertMistake("this is OBO", "lacks the OWL API", "RDF/XML or Turtle");
    align(owlXml("", AXIOMS), RIGHT).assertMistake("this is OWL/XML", "lacks the OWL API");
  }

  static boolean hasOwlApi() {
    return AlignOwlApiTest.class.getResource("/org/semanticweb/owlapi/model/OWLOntology.class") != null;
  }

  private static String owlXml(String doctype, String axioms) {
    return """
        <?xml version="1.0"?>
        %s
        <!-- Not <rdf:RDF>. -->
        <Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://Example.org/gear">
        %s</Ontology>
        """
        .formatted(doctype, axioms);
  }
}
