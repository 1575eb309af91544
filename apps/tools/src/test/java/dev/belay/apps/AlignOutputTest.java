package dev.belay.apps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class AlignOutputTest extends AlignFixture {
  private static final String RIGHT = "R1\tnut\n";

  @Test
  void theAlignmentHasTheShapeThatOaeiToolsRead() throws IOException {
    Run run = align(ontology("nuts"), "http://example.org/b?x&y\tnut\n", "--threshold=0.7", "--output=" + output());
    assertThat(run.succeeded().out()).isEqualTo("urn:gear:1\thttp://example.org/b?x&y\t0.7500\n");
    assertThat(Files.readString(output()))
        .isEqualTo(
            """
            <?xml version="1.0" encoding="UTF-8"?>
            <rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment" \
            xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
              <Alignment>
                <xml>yes</xml>
                <level>0</level>
                <type>??</type>
                <onto1>
                  <Ontology rdf:about="urn:gear"/>
                </onto1>
                <map>
                  <Cell>
                    <entity1 rdf:resource="urn:gear:1"/>
                    <entity2 rdf:resource="http://example.org/b?x&amp;y"/>
                    <relation>=</relation>
                    <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">0.7500</measure>
                  </Cell>
                </map>
              </Alignment>
            </rdf:RDF>
            """);
  }

  @Test
  void anAlignmentWithoutPairsIsWrittenToo() throws Exception {
    align("L1\tpiton\n", RIGHT, "--all", "--output=" + output()).succeeded();
    assertThat(textOf("type")).isEqualTo("**");
    assertThat(parseOutput().getElementsByTagName("Cell").getLength()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "L1", "conf/vldb/A#1", "a b+c%20", "<&'\">]]>", "\"L1", "绳🧗\uFFFF", "..", "GO:01", "a:b c", "=1+1",
        "http://example.org/a b", "http://example.org/50%"
      })
  void anyIdComesBackWhenResultsAreUsedAsAReference(String id) throws Exception {
    String left = "id,label\n\"" + id.replace("\"", "\"\"") + "\",nut\n";
    String rows = align(left, RIGHT, "--output=" + output()).succeeded().out();
    assertThat(textOf("measure")).isEqualTo("1.0000");
    assertThat(align(left, RIGHT, "--reference=" + output()).err()).contains("F1 1.000").doesNotContain("warning");
    assertThat(align(left, RIGHT, "--reference=" + write("rows", rows)).err()).contains("F1 1.000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"nut\"", "5\" nut", "nut\tb\nc\r\nd", "<b>nut</b> &amp; ]]>", "绳 nut 🧗 %s"})
  void aLabelIsTheSameTextInTheTableAndInTheXml(String label) throws Exception {
    assertThat(cellsFor(label)).hasSize(5).endsWith(label, "nut");
    assertThat(textOf("sssom:subject_label")).isEqualTo(label);
  }

  @ParameterizedTest
  @ValueSource(strings = {"=SUM(A1)", "+nut", "-nut", "@nut", "=\"nut\"\t", "\u00A0=nut", "＝nut"})
  void aLabelThatASpreadsheetWouldRunIsMarkedAsText(String label) throws Exception {
    assertThat(cellsFor(label).get(3)).isEqualTo("'" + label.strip());
    assertThat(textOf("sssom:subject_label")).isEqualTo(label.strip());
  }

  @Test
  void anIdIsMarkedAsTextOnlyIfItCouldDoHarm() {
    assertThat(align("-17\tnut\n@me\tnut\n=A1\tnut\n-1+SUM(A1)\tnut\n", RIGHT, "--all").out())
        .isEqualTo("-17\tR1\t1.0000\n@me\tR1\t1.0000\n'=A1\tR1\t1.0000\n'-1+SUM(A1)\tR1\t1.0000\n");
  }

  @Test
  void charactersThatXmlOrATerminalCannotTakeAreReplaced() throws Exception {
    assertThat(cellsFor("n\0u\u001B[2Jt\uD800!").get(3)).isEqualTo("n\uFFFDu\uFFFD[2Jt\uFFFD!");
    assertThat(textOf("sssom:subject_label")).isEqualTo("n\uFFFDu\uFFFD[2Jt\uFFFD!");
  }

  @Test
  void aFailedRunLeavesTheEarlierOutput() {
    write("out.rdf", "earlier");
    align("L1\tnut\nL2\tnut\n", RIGHT, "--max-matches=1", "--output=" + output()).assertMistake("--max-matches");
    assertThat(output()).hasContent("earlier");
  }

  @Test
  void anOutputThatIsAnInputOrCannotBeWrittenIsRefused() throws IOException {
    Path reference = write("reference", "R1\tR1\n");
    Path link = Files.createSymbolicLink(folder.resolve("link.rdf"), reference);
    align(RIGHT, RIGHT, "--reference=" + reference, "--output=" + link).assertMistake("one of the inputs");
    assertThat(reference).hasContent("R1\tR1\n");
    align(RIGHT, RIGHT, "--output=" + folder).assertMistake("it is a folder");
    align(RIGHT, RIGHT, "--output=" + folder.resolve("absent/out.rdf")).assertMistake("there is no folder");
    align(RIGHT, RIGHT, "--output=" + folder.resolve("out.tsv")).assertMistake("redirect the standard output");
  }

  /** Returns the one row of results, as a CSV library reads it. */
  private List<String> cellsFor(String label) throws IOException {
    Run run = align(ontology(label), RIGHT, "--threshold=0", "--labels", "--output=" + output()).succeeded();
    List<CSVRecord> rows = CSVParser.parse(run.out(), CSVFormat.TDF).getRecords();
    assertThat(rows).hasSize(1);
    return rows.get(0).toList();
  }

  private static String ontology(String label) {
    StringBuilder escaped = new StringBuilder();
    label.codePoints().forEach(codePoint -> escaped.append("\\U%08X".formatted(codePoint)));
    return """
        PREFIX owl: <http://www.w3.org/2002/07/owl#>
        <urn:gear> a owl:Ontology.
        <urn:gear:1> a owl:Class; <http://www.w3.org/2000/01/rdf-schema#label> "%s".
        """
        .formatted(escaped);
  }

  private String textOf(String element) throws Exception {
    return parseOutput().getElementsByTagName(element).item(0).getTextContent();
  }

  private Document parseOutput() throws Exception {
    return DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder().parse(output().toFile());
  }

  private Path output() {
    return folder.resolve("out.rdf");
  }
}
