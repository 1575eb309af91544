package dev.belay.apps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlignTest extends AlignFixture {
  private static final String LEFT = "L1\tclove hitch\nL2\tDynamic rope\nL3\tice axe\nL4\tcrampon\n";
  private static final String RIGHT = "R1\trope, dynamic\nR2\tcrampons\nR3\tClove_Hitch\nR4\thelmet\n";
  private static final String REFERENCE = "L1\tR3\nL2\tR1\nL3\tR4\nL4\tR4\n";
  private static final String ALIGNMENT = "L1\tR3\t1.0000\nL2\tR1\t1.0000\nL4\tR2\t0.8750\n";
  private static final String QUALITY = "precision 0.667, recall 0.500, F1 0.571";

  @Test
  void printsPairsAsResultsAndEverythingElseAsNotes() {
    Run run = evaluate(REFERENCE).succeeded();
    assertThat(run.out()).isEqualTo(ALIGNMENT);
    assertThat(run.err()).contains("device: cpu", "time: ", QUALITY).doesNotContain("warning");
  }

  @Test
  void theMetricAndTheThresholdDecideWhatMatches() {
    assertThat(align(LEFT, RIGHT, "--metric=levenshtein").out()).isEqualTo("L1\tR3\t1.0000\nL4\tR2\t0.8750\n");
    assertThat(align(LEFT, RIGHT, "--threshold=0.875").out()).isEqualTo(ALIGNMENT);
    assertThat(align(LEFT, RIGHT, "--threshold=0.9").out()).isEqualTo("L1\tR3\t1.0000\nL2\tR1\t1.0000\n");
  }

  @ParameterizedTest
  @CsvSource({
    "levenshtein, martha, marhta, 0.6667",
    "osa, martha, marhta, 0.8333",
    "indel, nut, nuts, 0.8571",
    "jaro, martha, marhta, 0.9444",
    "jaro-winkler, martha, marhta, 0.9611",
    "token-jaccard, ice axe, axe head, 0.3333",
    "monge-elkan, martha nut, nut marhta, 0.8333",
    "monge-elkan-jaro-winkler, martha nut, nut marhta, 0.9806"
  })
  void eachMetricGivesItsOwnScore(String metric, String left, String right, String score) {
    Run run = align("L1\t" + left, "R1\t" + right, "--metric=" + metric, "--threshold=0");
    assertThat(run.succeeded().out()).isEqualTo("L1\tR1\t" + score + "\n");
  }

  @Test
  void eachNormalisationIgnoresItsOwnDifference() {
    String left = "L1\tIce-Axe\nL2\tcloveHitch\nL3\tcrème\nL4\t?!\n";
    String right = "R1\tice axe\nR2\tclove Hitch\nR3\tcreme\nR4\t?!\n";
    assertThat(leftIds(align(left, right, "--threshold=1"))).containsExactly("L1");
    assertThat(leftIds(align(left, right, "--threshold=1", "--split-camel-case"))).containsExactly("L1", "L2");
    assertThat(leftIds(align(left, right, "--threshold=1", "--drop-accents"))).containsExactly("L1", "L3");
    assertThat(leftIds(align(left, right, "--threshold=1", "--normalize=none"))).containsExactly("L4");
    assertThat(leftIds(align(left, right, "--threshold=1", "--normalize=none", "--drop-accents", "--split-camel-case")))
        .containsExactly("L2", "L3", "L4");
    align(left, right, "--normalize=upper").assertMistake("--normalize", "neither words nor none");
  }

  @Test
  void allKeepsEveryPairOfIdsOnceByLeftIdThenScore() {
    Run run = align("L1\tslings\nL2\tsling\nL1\tslingz\n", "R1\tsling\nR2\tslings\nR3\tnut\n", "--all");
    assertThat(run.out()).isEqualTo("L1\tR2\t1.0000\nL1\tR1\t0.8333\nL2\tR1\t1.0000\nL2\tR2\t0.8333\n");
  }

  @Test
  void bestCountsIdsAndNotTheirSynonyms() {
    String right = "R1\tsling\nR2\tswings\nR1\tslings\nR1\tslingy\nR3\tstring\nR4\tnut\n";
    assertThat(align("L1\tsling\n", right, "--best=2", "--threshold=0").out())
        .isEqualTo("L1\tR1\t1.0000\nL1\tR2\t0.6667\n");
    assertThat(align("L1\tsling\n", right, "--best=2").out()).isEqualTo("L1\tR1\t1.0000\n");
    align(LEFT, RIGHT, "--best=2", "--all").assertMistake("--all and --best");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, Integer.MAX_VALUE})
  void bestIsTheStartOfEachIdsRowsUnderAll(int count) {
    String left = tableFullOfTiesAndSynonyms(1);
    String right = tableFullOfTiesAndSynonyms(2);
    Map<String, Integer> seen = new HashMap<>();
    List<String> expected =
        align(left, right, "--all", "--threshold=0.4")
            .out()
            .lines()
            .filter(row -> seen.merge(row.split("\t")[0], 1, Integer::sum) <= count)
            .toList();
    assertThat(seen.values().stream().max(Comparator.naturalOrder()).orElseThrow()).isGreaterThan(3);
    assertThat(align(left, right, "--best=" + count, "--threshold=0.4").out().lines()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "L1\tnut\tfood\nL2\tnut\tgear\nL3\tcam\tcars\n",
        "id,label,kind\nL1,nut,food\nL2,nut,gear\nL3,cam,cars\n",
        "Cluster ID;notes;Class ID;Name\nfood;;L1;nut\ngear;;L2;nut\ncars;;L3;cam\n"
      })
  void onlyRowsOfOneGroupAreCompared(String left) {
    Run run = align(left, "R1\tnut\tgear\nR2\tcam\tgear\nR3\tnuts\tfood\n", "--groups", "--all", "--threshold=0.7");
    assertThat(run.succeeded().out()).isEqualTo("L1\tR3\t0.7500\nL2\tR1\t1.0000\n");
    assertThat(run.err()).contains("pairs: 3 compared");
  }

  @Test
  void groupsThatAreMissingOrUnclearAreReported() {
    String right = "R1\tnut\tgear\n";
    align(LEFT, right, "--groups").assertMistake("left, line 1", "--groups needs a third column");
    align("L1\tnut\tgear\nL2\tcam\t\n", right, "--groups").assertMistake("left, line 2", "the group is missing");
    align("id,label,a,b\nL1,nut,x,y\n", right, "--groups").assertMistake("left, line 1", "rename one to 'group'");
    assertThat(align("L1\tnut\t1.0\n", "R1\tnut\t1\n", "--groups").succeeded().err())
        .contains("left: the other side has no group '1.0'", "right: the other side has no group '1'");
    assertThat(align("L1\tnut\tfood\n", right).err()).contains("only the first 2 of 3 columns");
  }

  @Test
  void theBestPairWinsAndTiesGoToTheEarlierRow() {
    assertThat(align("L1\tslings\nL2\tsling\nL3\tsling\n", "R1\tsling\n").out()).isEqualTo("L2\tR1\t1.0000\n");
  }

  @Test
  void findingNothingScoresZero() {
    Run run = align("L1\tnut\n", "R1\tpiton\n", "--reference=" + write("reference", "L1\tR1\n")).succeeded();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("precision 0.000, recall 0.000, F1 0.000");
  }

  @Test
  void tooManyCandidatesAreRefusedWithTheFlagsToChange() {
    align(LEFT, RIGHT, "--threshold=0", "--max-matches=15").assertMistake("15", "--max-matches");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,label\nL1,clove hitch\n",
        "Preferred Name;Class ID\nclove hitch;L1\n",
        ",termId,notes,prefLabel\n0,L1,checked,clove hitch\n",
        "Term ID\tTerm\nL1\t\"clove\nhitch\"\n"
      })
  void aHeaderSaysWhichColumnsToUse(String left) {
    assertThat(align(left, RIGHT).succeeded().out()).isEqualTo("L1\tR3\t1.0000\n");
  }

  @Test
  void aFirstRowThatOnlyResemblesAHeaderIsData() {
    assertThat(align("ID_1\tname tag\n", "R1\tname tag\n").out()).isEqualTo("ID_1\tR1\t1.0000\n");
  }

  @Test
  void aPossibleHeaderInOtherWordsIsPointedOut() {
    Run run = align("Nummer\tBezeichnung\n" + LEFT, RIGHT).succeeded();
    assertThat(run.out()).isEqualTo(ALIGNMENT);
    assertThat(run.err()).contains("left, line 1: taken as a header");
  }

  @Test
  void labelsBeforeIdsNeedAHeader() {
    align("clove hitch\tL1\nice axe\tL2\n", RIGHT).assertMistake("left, line 1", "swap the columns");
    align(LEFT, "Clove_Hitch\tR1\nHelmet\tR2\n").assertMistake("right, line 1", "swap the columns");
  }

  @Test
  void aRepeatedIdHasSynonymsAndIsStillUsedOnce() {
    Run run = align("L1\tcrampon\nL2\tpiton\nL1\thelmet\n", RIGHT).succeeded();
    assertThat(run.out()).isEqualTo("L1\tR4\t1.0000\n");
    assertThat(run.err()).contains("left, line 3", "synonyms");
  }

  @Test
  void labelsWithoutWordsDoNotMatchEachOther() {
    Run run = align(LEFT + "L5\t\nL6\t???\n", RIGHT + "R5\t-\n").succeeded();
    assertThat(run.out()).isEqualTo(ALIGNMENT);
    assertThat(run.err()).contains("left, line 5 and 1 more", "right, line 5", "matches nothing");
  }

  @Test
  void idsInAnyScriptArePrintedAsTheyAre() {
    assertThat(align("绳%s🧗\tрюкзак\n", "é\"1\tРЮКЗАК\n").out()).isEqualTo("绳%s🧗\té\"1\t1.0000\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"L\t2\"", "\"L\n2\"", "L\u001b[31m2", "L\u20282", ""})
  void anIdThatWouldBreakARowIsRefused(String id) {
    align("L1,nut\n" + id + ",helmet\nL3,cam\n", RIGHT).assertMistake("left, line 2", "the id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "left,right\nL1,R3\nL2,R1\nL3,R4\nL4,R4\n",
        "ours;theirs\nL1;R3\nL2;R1\nL3;R4\nL4;R4\n",
        "entity1,entity2,measure\nL1,R3,1\nL2,R1,1\nL3,R4,1\nL4,R4,1\n",
        "R3\tL1\nR1\tL2\nR4\tL3\nR4\tL4\n",
        ",idA,idB\n0,L1,R3\n1,L2,R1\n2,L3,R4\n3,L4,R4\n"
      })
  void aReferenceMayBeLaidOutInManyWays(String reference) {
    assertThat(evaluate(reference).succeeded().err()).contains(QUALITY);
  }

  @Test
  void whenBothSidesUseTheSameIdsTheReferencesHeaderDecides() {
    Path reference = write("reference", "target,source\n2,1\n");
    assertThat(align("1\tnut\n2\tcam\n", "1\thex\n2\tnut\n", "--reference=" + reference).err()).contains("F1 1.000");
  }

  @Test
  void aRepeatedReferencePairCountsOnce() {
    assertThat(evaluate(REFERENCE + "L1\tR3\n").err()).contains("reference, line 5", "counts once", QUALITY);
  }

  @Test
  void aReferencePairWithAnUnknownIdIsReportedAndCountsAsMissed() {
    assertThat(evaluate(REFERENCE + "L3\tR9\n").succeeded().err())
        .contains("reference, line 5: 'R9' is not an id of the right side", "recall 0.400");
  }

  @Test
  void aReferenceForOtherTablesIsRefused() {
    evaluate("X1\tY1\nX2\tY2\n").assertMistake("reference, line 1", "'X1' is not an id of the left side");
  }

  @Test
  void aReferencePairNeedsBothIds() {
    evaluate(REFERENCE + "L3\t\n").assertMistake("reference, line 5", "right id is missing");
    evaluate("left,right\n,R1\n").assertMistake("reference, line 2", "left id is missing");
  }

  private static List<String> leftIds(Run run) {
    return run.succeeded().out().lines().map(row -> row.split("\t")[0]).toList();
  }

  private static String tableFullOfTiesAndSynonyms(long seed) {
    Random random = new Random(seed);
    StringBuilder table = new StringBuilder("id\tlabel\n");
    for (int row = 0; row < 120; row++) {
      table.append(random.nextInt(40)).append('\t').append(Integer.toString(random.nextInt(243), 3)).append('\n');
    }
    return table.toString();
  }

  private Run evaluate(String reference) {
    return align(LEFT, RIGHT, "--reference=" + write("reference", reference));
  }
}
