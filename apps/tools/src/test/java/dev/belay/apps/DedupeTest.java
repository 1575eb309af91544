package dev.belay.apps;

import static dev.belay.apps.RealData.realData;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.Device;
import dev.belay.cli.Run;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DedupeTest extends AlignFixture {
  private static final String PEOPLE =
      """
      name,town,id
      Anna Smith,York,a
      Bert Jones,York,b
      "Smith, Anna",York,c
      anna smyth,,d
      ,,e
      -,?,f
      """;

  @Test
  void comparesEveryColumnButTheIdAndPrintsEveryRecord() {
    Run run = dedupe(PEOPLE).succeeded();
    assertThat(run.out()).isEqualTo("a\t1\nb\t2\nc\t3\nd\t1\ne\t4\nf\t5\n");
    assertThat(run.err()).contains("6 in 5 clusters, of which the largest has 2").doesNotContain("warning");
  }

  @Test
  void flagsChooseTheColumnsTheirWeightsAndTheMetric() {
    assertThat(clusters(PEOPLE, "--sort-tokens")).isEqualTo("1 2 1 1 3 4");
    assertThat(clusters(PEOPLE, "--metric=ngram-cosine", "--threshold=1")).isEqualTo("1 2 1 3 4 5");
    assertThat(clusters(PEOPLE, "--columns=town")).isEqualTo("1 1 1 2 3 4");
    assertThat(clusters(PEOPLE, "--columns=name,town:9")).isEqualTo("1 1 1 1 2 3");
    assertThat(dedupe("x,y\nab,1\nab,=2+2\n", "--id=y").succeeded().out()).isEqualTo("1\t1\n'=2+2\t1\n");
  }

  @Test
  void aTableWithoutIdsIsNumberedOrRefusedAndNeverMisread() {
    Run numbered = dedupe("company,city\nAcme,York\nACME,York\n").succeeded();
    assertThat(numbered.out()).isEqualTo("1\t1\n2\t1\n");
    assertThat(numbered.err()).contains("rows are numbered from 1");

    dedupe("Anna,Smith\nBert,Smith\n").assertMistake("no column seems to hold ids");
    Run headless = dedupe("r1,Smith\nr2,Smith\n").succeeded();
    assertThat(headless.out()).isEqualTo("r1\t1\nr2\t1\n");
    assertThat(headless.err()).contains("line 1: taken as a record");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "customer_no,name,country_id | 7,Acme,44 | 8,Acme,44 | ids from 'customer_no'; comparing 'name', 'country_id'",
        "country_id,id,name | 44,7,Acme | 44,8,Acme | ids from 'id'; comparing 'country_id', 'name'",
        "name,state code | Acme,NY | Acme,NY | ids from the rows' numbers; comparing 'name', 'state code'",
        "Name,City,Tax ID | Acme,Leeds,31 | Acme,Leeds, | ids from the rows' numbers; comparing 'Name', 'City', 'Tax",
        ",id,name | 0,7,Acme | 1,8,Acme | ids from 'id'; comparing 'name'",
        "Name,Address 1,Address 2 | Acme,Mill,Leeds | Acme,Mill,Leeds | ids from the rows' numbers; comparing 'Name'"
      })
  void onlyAColumnThatTellsRecordsApartIsGuessedToHoldIds(String header, String first, String second, String note) {
    Run run = dedupe(String.join("\n", header, first, second)).succeeded();
    assertThat(run.err()).contains(note, "2 in 1 clusters");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Vorname;Nachname | Anna;Roth | Bert;Vogel",
        "Kunde;Saldo | Anna;1,5 | Bert;20,75",
        "氏名,住所 | 山田,東京 | 佐藤,大阪",
        "Név,Utca | Anna,Fő utca 4 | Béla,Kert utca 19",
        "Jina,Barua pepe | Amani,amani@example.org | Zuri,zuri@example.net",
        "Név,Város,Telefon | Anna,Pécs,72 555 | Béla,Győr,"
      })
  void aHeaderMayBeInAnyLanguage(String header, String twice, String once) {
    assertThat(clusters(String.join("\n", header, twice, once, twice))).isEqualTo("1 2 1");
  }

  @Test
  void aFlagSettlesAFirstRowThatCouldBeAHeaderOrARecord() {
    String table = "Név,Város\nAnna,Pécs\nAnna,Pécs\n";
    dedupe(table).assertMistake("line 1", "--header or --no-header");
    assertThat(clusters(table, "--header")).isEqualTo("1 1");
    assertThat(dedupe(table, "--no-header").succeeded().out()).isEqualTo("1\t1\n2\t2\n3\t2\n");
    dedupe("Név,Város\n", "--header").assertMistake("no row below it");
  }

  /** All their pairs would be five billion matches. */
  @Test
  void equalRecordsAreComparedOnce() {
    List<String> records = List.of("Anna Smith,York", "ANNA  SMITH,york", ",", "Anna Smyth,York");
    String table =
        IntStream.range(0, 140_000)
            .mapToObj(i -> i + "," + records.get(i % 4))
            .collect(joining("\n", "id,name,town\n", ""));
    Run run = dedupe(table).succeeded();
    assertThat(run.err()).contains("1 matched, of 2 distinct records", "in 35001 clusters", "largest has 105000");
    assertThat(run.out()).startsWith("0\t1\n1\t1\n2\t2\n3\t1\n4\t1\n5\t1\n6\t3\n");
    assertThat(clusters("id,name\n1,\n2,-\n")).isEqualTo("1 2");
  }

  @Test
  void aRowOfTotalsIsPointedOut() {
    assertThat(dedupe("id,name,town,sum\n1,Anna,York,3\n2,Bert,,4\nTotal,,,7\n").succeeded().err())
        .contains("line 4: most cells are empty");
  }

  @Test
  void rowsThatShareAnIdStayApart() {
    Run run = dedupe("id,name\n7,Anna\n7,Bert\n").succeeded();
    assertThat(run.out()).isEqualTo("7\t1\n7\t2\n");
    assertThat(run.err()).contains("line 3: the id is on an earlier row too");
  }

  @Test
  void mistakesAreNamed() {
    dedupe(PEOPLE, "--columns=street").assertMistake("no column is named 'street'");
    dedupe(PEOPLE, "--columns=name=town").assertMistake("is for two tables");
    dedupe("name\nAcme\n").assertMistake("or one that --columns names");
    dedupe("name,id\nAcme,\n").assertMistake("the id is missing from 'id'");
    String names = IntStream.range(0, 65).mapToObj(i -> ",c" + i).collect(joining());
    dedupe("id" + names + "\n1" + names + "\n", "--id=id").assertMistake("65 columns are more than the limit of 64");
  }

  @Test
  void largeClustersSurviveTheDroppingOfTheirSpareMatches() {
    List<String> names = List.of("Annabel Ashworth ", "Bertram Kingsley ", "Cornelius Duffy ");
    String table =
        IntStream.range(0, 600).mapToObj(i -> i + "," + names.get(i % 3) + i).collect(joining("\n", "id,name\n", ""));
    assertThat(clusters(table)).isEqualTo("1 2 3 ".repeat(200).strip());
  }

  /** Febrl's synthetic people, by Peter Christen: rec-N-... is a record of person N. */
  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void febrlHasTheKnownClusters(Device device) {
    Run run = Run.on(device, "dedupe", realData("febrl", "dataset3.csv"), "--threshold=0.6").succeeded();
    assertThat(run.err()).contains("5000 in 2004 clusters").doesNotContain("warning");

    List<String[]> rows = run.out().lines().map(row -> new String[] {row.split("-")[1], row.split("\t")[1]}).toList();
    double f1 = 2.0 * pairs(rows, Arrays::toString) / (pairs(rows, row -> row[0]) + pairs(rows, row -> row[1]));
    assertThat(f1).isCloseTo(0.9992, within(0.00005));
  }

  private static long pairs(List<String[]> rows, Function<String[], String> key) {
    return rows.stream().collect(groupingBy(key, counting())).values().stream().mapToLong(n -> n * (n - 1) / 2).sum();
  }

  private String clusters(String table, String... flags) {
    return dedupe(table, flags).succeeded().out().lines().map(row -> row.split("\t")[1]).collect(joining(" "));
  }

  private Run dedupe(String table, String... flags) {
    return Run.on(Device.cpu(), Stream.concat(Stream.of("dedupe", write("table", table)), Stream.of(flags)).toArray());
  }
}
