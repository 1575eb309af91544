package dev.belay.apps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlignOntologyTest extends AlignFixture {
  private static final String GEAR = "http://example.org/gear#";
  private static final String RIGHT = "R1\tnut\nR2\tcrème\nR3\tice axe\n";
  private static final String ALIGNMENT = GEAR + "B\tR2\t1.0000\n" + GEAR + "A\tR1\t1.0000\n";
  private static final String TURTLE =
      turtle(":B a owl:Class; rdfs:label 'Crème'@fr. :A rdfs:label 'nut'; a owl:Class.");
  private static final String XML = xml("", owlClass("#B", "Cr&#232;me") + owlClass("#A", "nut"));

  @Test
  void bothSyntaxesGiveTheIrisOfClassesInFileOrder() {
    for (String ontology : new String[] {TURTLE, XML, "# A licence.\n\n" + TURTLE, XML.substring(XML.indexOf('\n'))}) {
      Run run = align(ontology, RIGHT).succeeded();
      assertThat(run.out()).isEqualTo(ALIGNMENT);
      assertThat(run.err()).doesNotContain("warning");
    }
  }

  @Test
  void triplesWithoutPrefixesAreTurtleButATableOfIrisIsNot() {
    String triples =
        """
        <urn:gear:1> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:gear:2> .
        <urn:gear:1> <http://www.w3.org/2000/01/rdf-schema#label> "nut" .
        """;
    assertThat(align(triples, RIGHT).out()).isEqualTo("urn:gear:1\tR1\t1.0000\n");
    assertThat(align("<urn:gear:1>\tnut\n", RIGHT).out()).isEqualTo("<urn:gear:1>\tR1\t1.0000\n");
  }

  @Test
  void encodingsLineEndsAndGzipMakeNoDifference() throws IOException {
    String latin = XML.replace("UTF-8", "ISO-8859-1").replace("&#232;", "è");
    byte[][] files = {
      ("\uFEFF" + TURTLE.replace("\n", "\r\n")).getBytes(UTF_8),
      ("\uFEFF" + XML).getBytes(UTF_8),
      TURTLE.getBytes(UTF_16),
      XML.getBytes(UTF_16),
      latin.getBytes(ISO_8859_1),
      gzip(XML),
      gzip(TURTLE)
    };
    for (byte[] file : files) {
      assertThat(align(write("left", file), write("right", RIGHT)).succeeded().out()).isEqualTo(ALIGNMENT);
    }
  }

  @Test
  void damagedBytesAreRefused() throws IOException {
    Path right = write("right", RIGHT);
    align(write("left", TURTLE.getBytes(ISO_8859_1)), right).assertMistake("left", "save it again as UTF-8");
    align(write("left", XML.replace("&#232;", "è").getBytes(ISO_8859_1)), right).assertMistake("left", "UTF-8");
    align(write("left", Arrays.copyOf(gzip(XML), 100)), right).assertMistake("left", "truncated");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "skos:altLabel 'ice axe'",
        "xl:altLabel [ xl:literalForm 'ice axe' ]",
        "obo:hasSynonym 'ice axe'",
        "obo:hasExactSynonym 'ice axe'@en",
        "obo:hasBroadSynonym 'ice axe'",
        "obo:hasNarrowSynonym [ rdfs:label 'ice axe' ]",
        "obo:hasRelatedSynonym :genid1. :genid1 a obo:Synonym; rdfs:label 'ice axe'"
      })
  void synonymsCountOnlyWhenAskedFor(String synonym) {
    String ontology = turtle(":A a owl:Class; rdfs:label 'piolet'; " + synonym + ".");
    assertThat(align(ontology, RIGHT).succeeded().out()).isEmpty();
    assertThat(align(ontology, RIGHT, "--synonyms", "--all").out()).isEqualTo(GEAR + "A\tR3\t1.0000\n");
  }

  @Test
  void theBestPairOfLabelsStandsForTwoClasses() {
    String left = turtle(":A a skos:Concept; skos:prefLabel 'slings'; skos:altLabel 'runner', 'tape loop'.");
    String right = turtle(":B a rdfs:Class; rdfs:label 'sling'; skos:altLabel 'runners'.");
    assertThat(align(left, right, "--synonyms", "--all", "--labels").out())
        .isEqualTo(GEAR + "A\t" + GEAR + "B\t0.8571\trunner\trunners\n");
    assertThat(align(TURTLE, RIGHT, "--synonyms").err()).contains("no class has a synonym");
  }

  @Test
  void onlyAnOntologysOwnLivingClassesAreMatched() {
    String ontology =
        turtle(
            """
            owl:Thing a owl:Class. obo:Synonym a owl:Class. [] a owl:Class; rdfs:label 'anonymous'.
            :partOf a owl:ObjectProperty; rdfs:label 'part of'. :mine a :A; rdfs:label 'my nut'.
            :Old a owl:Class; rdfs:label 'nut'; owl:deprecated true. :A a owl:Class; rdfs:label 'nut'.
            """);
    Run run = align(ontology, ontology, "--all", "--threshold=0");
    assertThat(run.out()).isEqualTo(GEAR + "A\t" + GEAR + "A\t1.0000\n");
    assertThat(run.err()).contains("#Old' is deprecated");
  }

  @Test
  void aClassWithoutALabelGoesByItsNameUnlessThatIsASerialNumber() {
    Run run = align(turtle(":IceAxe a owl:Class. :G_001 a owl:Class."), RIGHT + "R4\tG 001\n", "--split-camel-case");
    assertThat(run.out()).isEqualTo(GEAR + "IceAxe\tR3\t1.0000\n");
    assertThat(run.err()).contains("#IceAxe' is without a label, so", "#G_001' is without a label, and so left out");
  }

  @ParameterizedTest
  @CsvSource({
    "Static_Rope_100_Metres, true", "Camalot400, true", "EN_892, false", "Norm_892, true", "Grade_7075_Alloy, true",
    "BFO_0000040, false", "NCI_C12345, false", "c_330, false", "Term_007, false", "1234, false",
    "OWLClass_3fa85f64_5717_4562_b3fc_2c963f66afa6, false"
  })
  void aNumberInANameDoesNotMakeItASerialNumber(String name, boolean isName) {
    Run run = align(turtle(":Cam a owl:Class. :" + name + " a owl:Class."), "id,label\nR1," + name).succeeded();
    assertThat(run.out()).isEqualTo(isName ? GEAR + name + "\tR1\t1.0000\n" : "");
  }

  @Test
  void aLongSeriesOfNamesIsANumbering() {
    String series = IntStream.range(100, 120).mapToObj(i -> ":item" + i + " a owl:Class.").collect(joining("\n"));
    assertThat(align(TURTLE + series, RIGHT + "R4\titem100\n").out()).isEqualTo(ALIGNMENT);
  }

  @Test
  void skosXlLabelsAreLabelsAndNotConcepts() {
    String thesaurus =
        turtle(
            """
            :B a skos:Concept; xl:prefLabel [ xl:literalForm 'crème'@fr ].
            :l1 a xl:Label; xl:literalForm 'nut'@en. :A a skos:Concept; xl:prefLabel :l1.
            """);
    assertThat(align(thesaurus, RIGHT, "--all").out()).isEqualTo(ALIGNMENT);
  }

  @Test
  void propertiesMatchOnlyPropertiesAndOnlyWhenAskedFor() {
    String left = turtle(":Anchor a owl:Class. :anchor a owl:ObjectProperty. :note a owl:AnnotationProperty.");
    String right = turtle(":p a owl:DatatypeProperty; rdfs:label 'anchor'. :C a owl:Class; rdfs:label 'anchor'.");
    String classes = GEAR + "Anchor\t" + GEAR + "C\t1.0000\n";
    assertThat(align(left, right, "--all").out()).isEqualTo(classes);
    assertThat(align(left, right, "--all", "--properties").out())
        .isEqualTo(classes + GEAR + "anchor\t" + GEAR + "p\t1.0000\n");
    assertThat(align(left, "R1\tanchor\nR2\tnote\n", "--all", "--properties").out())
        .isEqualTo(GEAR + "Anchor\tR1\t1.0000\n" + GEAR + "anchor\tR1\t1.0000\n");
  }

  @ParameterizedTest
  @CsvSource({
    "http://myKit, #Nut, http://myKit#Nut",
    "HTTP://Example.org:80/%7egear/%c3%a9, #Nut, HTTP://Example.org:80/%7egear/%c3%a9#Nut",
    "http://bücher.example/é#, #Nut, http://bücher.example/é#Nut",
    "http://example.org/a/../gear, #KIT:1, http://example.org/a/../gear#KIT:1",
    "http://myKit/a/b, ../Nut%2f, http://myKit/Nut%2f",
    "urn:Kit, #Nut, urn:Kit#Nut",
    "http://myKit, http://Other:80/./%7e, http://Other:80/./%7e"
  })
  void irisComeOutAsTheFileHasThem(String base, String reference, String iri) {
    String xml = xml("", owlClass(reference, "nut")).replace("http://example.org/gear\"", base + '"');
    String turtle = turtle("@base <" + base + ">. <" + reference + "> a owl:Class; rdfs:label 'nut'.");
    assertThat(align(xml, RIGHT).out()).isEqualTo(iri + "\tR1\t1.0000\n");
    assertThat(align(turtle, RIGHT).out()).isEqualTo(iri + "\tR1\t1.0000\n");
  }

  @Test
  void anIdIsRelativeToTheBaseOfItsOwnElement() {
    String classes =
        """
        <owl:Class rdf:ID="Nut" xml:base="http://myKit/a/b">
          <rdfs:subClassOf><owl:Class rdf:ID="Ice_Axe" xml:base="Tools"/></rdfs:subClassOf>
        </owl:Class>
        <owl:Class rdf:ID="3rd"/> <owl:Class rdf:ID="3rd"><rdfs:label>crème</rdfs:label></owl:Class>
        """;
    assertThat(align(xml("", classes), RIGHT).out().lines().map(row -> row.split("\t")[0]))
        .containsExactly("http://myKit/a/b#Nut", "http://myKit/a/Tools#Ice_Axe", GEAR + "3rd");
  }

  @Test
  void theFilesOwnEntitiesWorkHoweverOftenTheyAreUsed() {
    String entities =
        "<!DOCTYPE rdf:RDF [<!ENTITY site 'http://example.org/'><!ENTITY g '&site;gear#'><!ENTITY e ''>]>";
    String classes = owlClass("&g;B", "crème" + "&e;".repeat(200_000)) + owlClass("&g;A", "<![CDATA[nut]]>");
    assertThat(align(xml(entities, classes), RIGHT).succeeded().out()).isEqualTo(ALIGNMENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void entitiesThatMultiplyWithoutEndAreRefused(int length) {
    StringBuilder entities = new StringBuilder("<!DOCTYPE rdf:RDF [<!ENTITY e0 '" + "a".repeat(length) + "'>");
    for (int i = 1; i <= 12; i++) {
      entities.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
    }
    align(xml(entities + "]>", owlClass("#A", "&e12;")), RIGHT).assertMistake("left", "limit");
  }

  /** The server never answers, so a fetch would hang; and any connection would be waiting to be accepted. */
  @Test
  @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
  void nothingIsFetchedFromAServer() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0)).configureBlocking(false);
      URI address = URI.create("http://127.0.0.1:" + server.socket().getLocalPort() + "/more");
      assertNothingIsRead(address, address, address);
      assertThat(server.accept()).isNull();

      SocketChannel.open(server.getLocalAddress()).close();
      try (SocketChannel seen = server.accept()) {
        assertThat(seen).as("the server would have noticed").isNotNull();
      }
    }
  }

  @Test
  void noOtherFileIsRead() {
    assertNothingIsRead(
        write("label.txt", "ice axe").toUri(),
        write("entities.dtd", "<!ENTITY label 'ice axe'>").toUri(),
        write("more.ttl", turtle(":C a owl:Class; rdfs:label 'ice axe'.")).toUri());
  }

  private void assertNothingIsRead(URI text, URI dtd, URI ontology) {
    String plain = owlClass("#B", "crème") + owlClass("#A", "nut");
    String needsEntity = plain + owlClass("#C", "&label;");
    align(xml("<!DOCTYPE rdf:RDF [<!ENTITY label SYSTEM '" + text + "'>]>", needsEntity), RIGHT)
        .assertMistake("left, line", "&label; is not in the file");

    String[] doctypes = {
      "<!DOCTYPE rdf:RDF SYSTEM '" + dtd + "'>", "<!DOCTYPE rdf:RDF [<!ENTITY % more SYSTEM '" + dtd + "'> %more;]>"
    };
    for (String doctype : doctypes) {
      Run harmless = align(xml(doctype, plain), RIGHT).succeeded();
      assertThat(harmless.out()).isEqualTo(ALIGNMENT);
      assertThat(harmless.err()).contains("is not fetched");
      Run needed = align(xml(doctype, needsEntity), RIGHT);
      assertThat(needed.status()).isEqualTo(2);
      assertThat(needed.err()).containsPattern("error: .*label");
    }

    String[] importers = {
      TURTLE + "<> owl:imports <" + ontology + ">.",
      xml("", "<owl:Ontology rdf:about=''><owl:imports rdf:resource='" + ontology + "'/></owl:Ontology>" + plain)
    };
    for (String importer : importers) {
      Run run = align(importer, RIGHT).succeeded();
      assertThat(run.out()).isEqualTo(ALIGNMENT);
      assertThat(run.err()).contains("imported, but never fetched");
    }
  }

  @Test
  @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
  void aBrokenOntologyIsRefusedWithTheLineAndTheCause() {
    align(turtle(":A owl:unionOf (:B :C ."), RIGHT).assertMistake("left, line 6", "')' is missing");
    align(XML.replace("nut", "nut & bolt"), RIGHT).assertMistake("left, line 7", "not valid RDF/XML", "'&'");
    align(XML.replace("</rdf:RDF>", ""), RIGHT).assertMistake("left, line", "not valid RDF/XML");
    align(turtle(":A a gear:Class."), RIGHT).assertMistake("left, line 6", "not valid Turtle", "'gear'");
    align(turtle(":A a owl:Class; rdfs:label 'nut"), RIGHT).assertMistake("left", "not valid Turtle");
    align(turtle(":A :p " + "[ :p ".repeat(100_000)), RIGHT).assertMistake("left", "nested too deeply");
    align(turtle(":p a owl:ObjectProperty."), RIGHT).assertMistake("left", "no class");
    align(xml("", owlClass(GEAR + "A&#9;B", "nut")), RIGHT).assertMistake("left", "holds a tab");
    align(TURTLE, RIGHT, "--columns=a,b").assertMistake("left", "needs two tables");
    align(TURTLE, RIGHT, "--groups").assertMistake("left", "--groups needs a table");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<!DOCTYPE html><html><body>Not found</body></html> | <html>",
        "Prefix(:=<http://example.org/gear#>) | RDF/XML or Turtle",
        "Prefix: : <http://example.org/gear#> | RDF/XML or Turtle",
        "[ {\"@id\": \"gear\", \"@type\": []} ] | RDF/XML or Turtle"
      })
  void otherFormatsAreNotMistakenForTables(String text, String cause) {
    align(text, RIGHT).assertMistake("left", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "#"})
  void aReferenceMayBeAnAlignmentInEitherNamespace(String end) {
    String cells = cell(GEAR + "A", "R1", "=") + cell(GEAR + "B", "R3", "=");
    Run run = align(XML, RIGHT, reference(end, cells)).succeeded();
    assertThat(run.err()).contains("reference: 2 pairs, 1 of them found").doesNotContain("warning");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<map><Cell cid='1'><entity1 rdf:resource='#A'/><entity2 rdf:resource='R1'/></Cell></map>",
        "<onto1>gear<uri/></onto1><map>text<Cell><entity1 resource='#A'/><entity2 resource='R1'/></Cell></map>",
        "<Cell rdf:ID='1' xmlns=''><entity1> A </entity1><entity2>R1</entity2><relation> = </relation></Cell>",
        "<Cell><entity1><owl:Class rdf:about='#A'/></entity1><entity2 rdf:resource='R1'/></Cell>"
            + "<Cell><entity1><owl:Class><owl:unionOf/></owl:Class></entity1><entity2 rdf:resource='R2'/></Cell>",
        "<rdf:Description><entity1 xml:base='http://example.org/x/' rdf:resource='../gear#A'/>"
            + "<entity2 rdf:resource='R1'/></rdf:Description>"
      })
  void anAlignmentNeedOnlyBeWellFormedXml(String cells) {
    assertThat(align(XML, RIGHT, reference("", cells)).succeeded().err()).contains("1 pairs, 1 of them found");
  }

  @Test
  void anAlignmentMayBeTurtle() {
    String alignment =
        turtle("@prefix al: <http://knowledgeweb.semanticweb.org/heterogeneity/alignment#>.")
            + "[] al:entity1 :A; al:entity2 :R1; al:relation '='. [] al:entity1 :B; al:entity2 :R2; al:relation '<'.";
    assertThat(align(XML, RIGHT, "--reference=" + write("reference", alignment)).err())
        .contains("1 pairs, 1 of them found");
  }

  @Test
  void whatAReferenceAssumesOrLeavesOutIsReported() {
    String cells =
        cell("R1", GEAR + "A", "=").repeat(2) + cell("R2", GEAR + "B", "&lt;") + cell("R3", "urn:other:A", "=");
    assertThat(align(XML, RIGHT, reference("", cells)).succeeded().err())
        .contains(
            "left ids are taken from entity2",
            "not = between two named entities are left out: 1",
            "repeat an earlier pair are left out: 1",
            "'urn:other:A' is not an id of the left side",
            "reference: 2 pairs, 1 of them found");
  }

  @Test
  void anIriAndItsLocalNameStandForEachOtherWhereThatIsClear() {
    String shortIds = "--reference=" + write("pairs", "A\tR1\nB\tR2\n");
    assertThat(align(XML, RIGHT, shortIds).err()).contains("F1 1.000");
    assertThat(align("A\tnut\n", RIGHT, reference("", cell(GEAR + "A", "R1", "="))).err()).contains("F1 1.000");
    assertThat(align(TURTLE + "<urn:other:A> a owl:Class; rdfs:label 'cam'.", RIGHT, shortIds).err())
        .contains("'A' is not an id of the left side");
  }

  @Test
  void aReferenceThatCannotBeUsedIsRefused() {
    align(XML, RIGHT, "--reference=" + write("reference", XML)).assertMistake("reference", "OAEI Alignment format");
    align(XML, RIGHT, reference("", cell("//[", "R1", "="))).assertMistake("reference", "'//[' is not a valid IRI");
    align(XML, RIGHT, reference("", "<Cell>")).assertMistake("reference, line 6", "not well-formed XML");
    align(XML, RIGHT, reference("", cell("urn:x:1", "urn:y:1", "="))).assertMistake("no other cell has an id");
    align(XML, RIGHT, reference("", "<map><Cell><entity1 rdf:resource='A'/></Cell></map>"))
        .assertMistake("Cell number 1", "entity2");
  }

  private static String turtle(String statements) {
    return """
        @prefix : <http://example.org/gear#> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .  @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        @prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
        %s
        """
        .formatted(statements);
  }

  private static String xml(String doctype, String elements) {
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        %s
        <rdf:RDF xml:base="http://example.org/gear" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
            xmlns:owl="http://www.w3.org/2002/07/owl#"
            xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
        %s</rdf:RDF>
        """
        .formatted(doctype, elements);
  }

  private static String owlClass(String iri, String label) {
    return "<owl:Class rdf:about='" + iri + "'><rdfs:label>" + label + "</rdfs:label></owl:Class>\n";
  }

  private static String cell(String first, String second, String relation) {
    return "<map><Cell><entity1 rdf:resource='%s'/><entity2 rdf:resource='%s'/><relation>%s</relation></Cell></map>"
        .formatted(first, second, relation);
  }

  private String reference(String namespaceEnd, String cells) {
    String namespace = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment" + namespaceEnd;
    return "--reference="
        + write("reference", xml("", "<Alignment xmlns='" + namespace + "'>" + cells + "</Alignment>"));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
