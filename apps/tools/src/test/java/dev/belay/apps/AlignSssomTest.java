package dev.belay.apps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlignSssomTest extends AlignFixture {
  private static final String LEFT = "http://example.org/gear#A\tnut\nhttp://example.org/gear#B\tcam\n";
  private static final String RIGHT = "http://purl.obolibrary.org/obo/KIT_01\tnut\nurn:shop:2\tpiton\n";
  private static final String MAP =
      """
      #curie_map:
      #  g: http://example.org/gear#
      #  KIT: "http://purl.obolibrary.org/obo/KIT_"
      #  'shop': 'urn:shop:'
      #license: https://example.org/licence
      """;
  private static final String HEADER = "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\n";
  private static final String ROWS = "g:A\tskos:exactMatch\tKIT:01\t\ng:B\towl:equivalentClass\tshop:2\t\n";

  static Stream<String> prefixedIdsAreExpanded() {
    String clean = MAP + HEADER + ROWS;
    return Stream.of(
        clean,
        "\uFEFF" + clean.replace("#c", "# c").replace("#  ", "#   ").replace("#l", "# l").replace("\n", "\r\n"),
        "#comment: \"nuts, cams; subject_id, object_id\n".repeat(40) + clean,
        MAP.replace("\"", "\"\"").replaceAll("(?m)^.+$", "\"$0\",,,") + (HEADER + ROWS).replace('\t', ','),
        "#curie_map: {g: 'http://example.org/gear#', shop: 'urn:shop:'}\n" + HEADER + ROWS,
        MAP + (HEADER + ROWS).replaceAll("\t(predicate_id|skos:\\w+|owl:\\w+)", ""),
        MAP + HEADER.replace("subject", "x").replace("object", "subject").replace("x_", "object_") + ROWS);
  }

  @ParameterizedTest
  @MethodSource
  void prefixedIdsAreExpanded(String mappings) {
    assertThat(evaluate(mappings).succeeded().err()).contains("2 pairs, 1 of them found").doesNotContain("missed");
  }

  @Test
  void aTableMayHaveThePrefixedIdsThemselves() {
    Run run = align("g:A\tnut\n", "KIT:01\tnut\n", "--reference=" + write("reference", MAP + HEADER + ROWS));
    assertThat(run.succeeded().err()).contains("2 pairs, 1 of them found");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g:B\tskos:broadMatch\tKIT:01",
        "g:B\tskos:closeMatch\tKIT:01",
        "g:B\tskos:exactMatch\tKIT:01\tNot",
        "g:B\tskos:exactMatch\tsssom:NoTermFound"
      })
  void onlyEquivalencesAreTruePairs(String row) {
    assertThat(evaluate(MAP + HEADER + ROWS + row).succeeded().err())
        .contains("reference, line 9: left out", "2 pairs, 1 of them found");
    evaluate(MAP + HEADER + row).assertMistake("reference", "no row states an equivalence");
  }

  @Test
  void aMappingSetThatCannotBeUsedIsRefused() {
    evaluate(MAP + HEADER + "g:A\tskos:exactMatch\t\n").assertMistake("line 7", "the object_id is missing");
    evaluate(HEADER + ROWS).assertMistake("'g:A' is not an id of the left side");
  }

  @Test
  void theResultsAreWrittenWithTheirPrefixes() throws IOException {
    align(LEFT.replace("nut", "=nut") + "L 3\tpiton\n", RIGHT, "--labels", "--output=" + output()).succeeded();
    assertThat(Files.readString(output()).replaceFirst("[-0-9a-f]{36}", "ID"))
        .isEqualTo(
            """
            #curie_map:
            #  skos: "http://www.w3.org/2004/02/skos/core#"
            #  "gear": "http://example.org/gear#"
            #  "KIT": "http://purl.obolibrary.org/obo/KIT_"
            #  "left": "urn:belay:left:"
            #  "shop": "urn:shop:"
            #mapping_set_id: https://w3id.org/sssom/mappings/ID
            #license: https://w3id.org/sssom/license/unspecified
            #mapping_tool: Belay
            subject_id\tpredicate_id\tobject_id\tmapping_justification\tsimilarity_score\tsubject_label\tobject_label
            gear:A\tskos:exactMatch\tKIT:01\tsemapv:LexicalSimilarityThresholdMatching\t1.0000\t'=nut\tnut
            left:L%203\tskos:exactMatch\tshop:2\tsemapv:LexicalSimilarityThresholdMatching\t1.0000\tpiton\tpiton
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "L1", "conf/vldb/A#1", "a b+c%20", "\"L1", "绳🧗", "GO:01", "skos:x", "=1+1", "http://example.org/a b",
        "http://example.org/", "http://example.org/a,b;c'd/e", "http://192.0.2.1/7", "http://example.org/owl#A"
      })
  void anyIdComesBackWhenResultsAreUsedAsAReference(String id) {
    String left = "id,label\n\"" + id.replace("\"", "\"\"") + "\",nut\n";
    align(left, RIGHT, "--output=" + output()).succeeded();
    assertThat(align(left, RIGHT, "--reference=" + output()).err()).contains("F1 1.000").doesNotContain("warning");
  }

  private Run evaluate(String mappings) {
    return align(LEFT, RIGHT, "--reference=" + write("reference", mappings));
  }

  private Path output() {
    return folder.resolve("out.sssom.tsv");
  }
}
