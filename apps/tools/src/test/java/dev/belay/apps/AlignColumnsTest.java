package dev.belay.apps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlignColumnsTest extends AlignFixture {
  private static final String GUIDES = "member_id,given_name,family,hut\n1,Eva,Rossi,Goûter\n2,Eva,Tanaka,Hörnli\n";
  private static final String CLIENTS = "Hut;Family;Given Name;Member ID\nHörnli;Tanaka;Eva;5\nGoûter;Rossi;Eva;6\n";
  private static final String SHOPS = "Shop Name,Shop Address\nCrag Supply,4 Ridge Way\nTarn Sports,9 Col Street\n";
  private static final String OTHER_SHOPS = "Shop Name,Shop Address\nFell Wear,4 Ridge Way\nCrag supply,1 Gully Lane\n";

  @Test
  void namedColumnsAreComparedWhereverTheyStand() {
    Run run = align(GUIDES, CLIENTS, "--columns=given_name,family", "--labels").succeeded();
    assertThat(run.out())
        .isEqualTo("1\t6\t1.0000\tEva | Rossi\tEva | Rossi\n2\t5\t1.0000\tEva | Tanaka\tEva | Tanaka\n");
    assertThat(run.err()).doesNotContain("warning");
    assertThat(align(GUIDES, CLIENTS, "--columns=family", "--id=hut").out())
        .isEqualTo("Goûter\tGoûter\t1.0000\nHörnli\tHörnli\t1.0000\n");
  }

  @Test
  void columnsThatAreLeftOutWithoutBeingAskedArePointedOut() {
    assertThat(align(GUIDES, CLIENTS).err()).contains("only the columns 'member_id' and 'given_name'", "--columns");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a,b | sling,nut | sling,nuts | 0.8750",
        "a,b:3 | sling,nut | sling,nuts | 0.8125",
        "a:0.5, b:1.5 | sling,nut | sling,nuts | 0.8125",
        "a:5e-1, b:1.5E0 | sling,nut | sling,nuts | 0.8125",
        "a,b:3 | sling,nut | ,nuts | 0.7500",
        "a,b:3 | sling,- | sling,? | 1.0000",
        "a,b | sling, | ,nut | "
      })
  void theScoreIsTheWeightedMeanOverTheFieldsThatBothHave(String columns, String left, String right, String score) {
    Run run = align("id,a,b\nL," + left, "id,a,b\nR," + right, "--columns=" + columns, "--threshold=0");
    assertThat(run.succeeded().out()).isEqualTo(score == null ? "" : "L\tR\t" + score + "\n");
  }

  @Test
  void aColumnsNameMayHoldAColonOrAComma() {
    String table = "id\trdfs:label\tsize, cm\nA\tnut\t12\n";
    assertThat(align(table, table, "--columns=rdfs:label,\"size, cm\":2").out()).isEqualTo("A\tA\t1.0000\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--columns=family,age | line 1: no column is named 'age'; this row has 'member_id', 'given_name'",
        "--id=number | line 1: no column is named 'number'",
        "--columns=family:0 | must be above 0",
        "--columns=family:-1 | must be above 0",
        "--columns=family= | name is missing",
        "--id=a=b=c | write NAME or LEFT=RIGHT",
        "--columns=family,,hut | name is missing"
      })
  void aBadChoiceIsRefused(String flag, String cause) {
    align(GUIDES, CLIENTS, flag).assertMistake(cause);
  }

  @Test
  void aNameThatTwoColumnsHaveIsRefused() {
    align("id,hut,hut\n1,a,b\n", CLIENTS, "--columns=hut").assertMistake("left, line 1", "2 columns are named 'hut'");
  }

  @Test
  void recordsKeepToTheirGroupsAndToTheLimit() {
    String table = "id,a,b,group\n1,nut,cam,Aa\n2,nut,cam,BB\n";
    assertThat(align(table, table, "--columns=a,b", "--groups", "--all").out())
        .isEqualTo("1\t1\t1.0000\n2\t2\t1.0000\n");
    align(table, table, "--columns=a,b", "--max-matches=3").assertMistake("the limit of 3", "--max-matches");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SHOPS,
        "name,town\nCrag,Keswick\nTarn,Ambleside\n",
        "company;city\nCrag;Keswick\n",
        "Name,Address,Zip Code\nCrag,4 Ridge Way,10115\nTarn,9 Col Street,80331\n",
        "Name,Area Code,Town\nCrag,030,Berlin\nTarn,030,Berlin\n",
        "Laden;Ort;PLZ\nCrag;Berlin;10115\nTarn;Bonn;53111\n",
        "Firma,Ort\nAcme,Leeds\nBolt,York\n",
        "Laden;Ort\nCrag Supply;Berlin\nTarn Sports;Bonn\n",
        "Crag Supply,4 Ridge Way\nTarn Sports,9 Col Street\n"
      })
  void aTableWithoutIdsIsRefusedWithHowToNameItsColumns(String left) {
    align(left, OTHER_SHOPS).assertMistake("left, line 1", "no column seems to hold ids", "--columns");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Yritys\tPaikka\nAcme\tOulu\nBolt\tTurku\n",
        "Acme,Leeds\nBolt,York\n",
        "O'Neill;Cork\nSMITH-JONES;York\n",
        "anna\tsmith\nbert\tjones\n",
        "山田,東京\n佐藤,大阪\n"
      })
  void aFirstColumnOfSingleWordsDrawsAWarningWithHowToNameTheColumns(String left) {
    assertThat(align(left, "id,label\nR1,Leeds").succeeded().err()).contains("left, line 1", "as ids", "--columns");
  }

  @Test
  void idsThatAreWordsStillLoadAndTheUserCanSaySo() {
    String left = "heart\tcardiac organ\nlung\tpulmonary organ\n";
    assertThat(align(left, "R1\tcardiac organ").succeeded().out()).isEqualTo("heart\tR1\t1.0000\n");
    Run run = align(left, "id,label\nR1,cardiac organ", "--no-header").succeeded();
    assertThat(run.out()).isEqualTo("heart\tR1\t1.0000\n");
    assertThat(run.err()).doesNotContain("warning");
  }

  @Test
  void eachTableMayHaveItsOwnNameForAColumn() {
    String papers = "ref,title,\"a=b\",venue\np,Knots,x,Alpine Journal\nq,Slings,x,Summit\n";
    String books = "venue,isbn,name\nSummit,r,Slings\nAlpine Journal,s,Knot\n";
    assertThat(align(papers, books, "--id=ref=isbn", "--columns", "title = name:3,venue").succeeded().out())
        .isEqualTo("p\ts\t0.8500\nq\tr\t1.0000\n");
    assertThat(align(papers, papers, "--id=ref", "--columns=\"a=b\"").succeeded().out()).startsWith("p\tp\t1.0000");
    align(papers, books, "--columns=name=title").assertMistake("left, line 1", "no column is named 'name'");
  }

  @Test
  void withoutIdsRowsGoByTheirNumbersOrByANamedColumn() {
    Run run = align(SHOPS, OTHER_SHOPS, "--columns=shop name").succeeded();
    assertThat(run.out()).isEqualTo("1\t2\t1.0000\n");
    assertThat(run.err()).contains("rows are numbered from 1");
    String byName = "Crag Supply\tCrag supply\t1.0000\n";
    assertThat(align(SHOPS, OTHER_SHOPS, "--id=Shop Name").out()).isEqualTo(byName);
    assertThat(align(SHOPS, OTHER_SHOPS, "--id=Shop Name", "--columns=Shop Name").out()).isEqualTo(byName);
    assertThat(align("gear\nnut\ncam\n", "gear\ncam\n", "--columns=gear").out()).isEqualTo("2\t1\t1.0000\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,company\nx7,nut\n",
        "sku,name\nx7,nut\n",
        "Nummer,Bezeichnung\nx7,nut\nx8,cam\n",
        ",town,name\nx7,Bonn,nut\n",
        "zip code,name,town\nx7,nut,Bonn\n",
        "name,zip code,id\nnut,53111,x7\n"
      })
  void aHeaderInOtherWordsIsNotMatchedAsARow(String table) {
    assertThat(align(table, table).succeeded().out()).startsWith("x7\tx7\t1.0000\n").doesNotContainPattern("(?m)^[^x]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "owl:Thing\tnut\nC1\tcam\nC2\thex\n",
        "a\tnut\nb\tname tag\n",
        "row 1\tnut\nrow 2\tcam\n",
        "Author\tauthor\nTitle\theading\n",
        "ice axe\tice axe\n",
        "femur\tleft femur\ntibia\tleft tibia\n",
        "iceAxe\tpiolet\nice_screw\tbroche\n",
        "CHE\tSwitzerland\nNPL\tNepal\n",
        "a\tnut\nb\tM8 bolt\nc\tM6 bolt\n"
      })
  void idsWithoutAHeaderNeedNoOneForm(String left) {
    String[] first = left.split("[\t\n]");
    assertThat(align(left, "R1\t" + first[1]).succeeded().out()).isEqualTo(first[0] + "\tR1\t1.0000\n");
  }
}
