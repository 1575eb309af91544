package dev.belay.apps;

import static dev.belay.apps.RealData.realData;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.Device;
import dev.belay.cli.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecommendTest {
  private static final String HEADER = "user,item,rating\n";
  private static final String RMSE = "test rmse: ";

  /** Twelve ratings, on lines 2 to 13 below a header. */
  private static final String SMALL =
      """
      ann,rope,4.5
      ann,axe,1
      ann,tent,3
      bob,rope,5
      bob,nut,2.5
      bob,cam,4
      cy,axe,1.5
      cy,nut,2
      cy,tent,3.5
      di,rope,4
      di,cam,5
      di,axe,2
      """;

  @TempDir Path folder;

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void learnsTastesThatNoMeanShows(Device device) {
    Run run = Run.on(device, "recommend", write(twoCamps(1))).succeeded();
    assertThat(rmse(run)).as("where the mean gives 2").isLessThan(0.6);
    assertThat(run.err())
        .contains("3201 by 60 users of 60 items, 320 held out", "step 10 of 50", "step 50 of 50")
        .doesNotContain("warning");
    // User 0 has not rated the items 0, 9, 18 and so on, and likes the even ones.
    assertThat(itemsFor("u0", run).limit(4)).containsExactlyInAnyOrder("i0", "i18", "i36", "i54");
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void reachesTheKnownErrorOnMovieLens(Device device) {
    Run run = Run.on(device, "recommend", realData("movielens", "ratings.csv")).succeeded();
    assertThat(rmse(run)).isBetween(0.8, 0.87);
    assertThat(run.err()).contains("100836 by 610 users of 9724 items, 10083 held out").doesNotContain("warning");
  }

  @Test
  void cannotPredictNoiseSinceItNeverSeesTheTestRatings() {
    Random random = new Random(1);
    assertThat(rmse(recommend(table((user, item) -> random.nextBoolean() ? 1 : 5)))).isGreaterThan(1.9);
  }

  @Test
  void theScaleOfTheRatingsDoesNotMatter() {
    assertThat(rmse(recommend(twoCamps(100)))).isCloseTo(100 * rmse(recommend(twoCamps(1))), within(0.1));
  }

  @Test
  void theSeedDecidesTheResult() {
    String out = recommend(SMALL, "--seed=7").succeeded().out();
    assertThat(recommend(SMALL, "--seed=7").out()).isEqualTo(out);
    assertThat(recommend(SMALL, "--seed=8").succeeded().out()).isNotEqualTo(out);
  }

  @Test
  void recommendsOnlyWhatAUserHasNotRated() {
    assertThat(itemsFor("ann", recommend(SMALL).succeeded())).containsExactlyInAnyOrder("nut", "cam");
  }

  @Test
  void equalRatingsArePredictedExactly() {
    assertThat(rmse(recommend(table((user, item) -> 3), "--steps=3"))).isZero();
  }

  @Test
  void otherFormsOfATableGiveTheSameResult() {
    String expected = recommend(SMALL).succeeded().out();
    String reordered = SMALL.replaceAll("(?m)^(.*),(.*),(.*)$", "$3,2020-01-01,$2,$1");
    assertThat(
            Stream.of(
                HEADER + SMALL,
                "who,what,stars\n" + SMALL,
                "Movie rating,Rating date,movieId,User ID\n" + reordered,
                SMALL.replace(',', ';').replace('.', ','),
                SMALL.replaceAll("([0-9])\\.5", "\"$1,5\""),
                SMALL.replace(',', '\t').replace("4.5", "+45e-1").replace("2.5", "2.500")))
        .allSatisfy(text -> assertThat(recommend(text).succeeded().out()).isEqualTo(expected));
  }

  @Test
  void anAccentMayBeComposedOrNot() {
    String composed = SMALL.replace("cam", "caf\u00e9");
    assertThat(recommend(composed.replace("di,caf\u00e9", "di,cafe\u0301")).succeeded().out())
        .isEqualTo(recommend(composed).out());
  }

  @Test
  void anEmptyRatingIsSkippedWithAWarning() {
    Run run = recommend(HEADER + SMALL + "ann,nut,\n").succeeded();
    assertThat(run.out()).isEqualTo(recommend(SMALL).out());
    assertThat(run.err()).contains("line 14: the rating is empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"good", "NaN", "Infinity", "4/5", "4d", "0x4", "1.000.000"})
  void aRatingMustBeANumber(String rating) {
    recommend(HEADER + SMALL + "ed,rope," + rating).assertMistake("line 14", "'" + rating + "' is not a plain number");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bob,nut,3 | user 'bob' rated item 'nut' on line 6 already",
        ",nut,3 | the user is missing",
        "ed,,3 | the item is missing",
        "ed,\"n\tut\",3 | holds a tab",
        "ed,nut,1e999 | too large",
        "ed,nut,\"3,5\" | has a comma, but line 2 has a point",
        "ed,nut,3,5 | has 4 cells"
      })
  void aBadRowIsRefusedWithItsLine(String row, String cause) {
    recommend(HEADER + SMALL + row).assertMistake("line 14", cause);
  }

  @Test
  void aMarkThatMaySeparateThousandsIsNotGuessedAt() {
    String semicolons = SMALL.replace(',', ';');
    recommend(semicolons.replace(".5", ",500")).assertMistake("line 1", "write 4500 or 4,5000");
    recommend(semicolons.replace(".5", ".500")).assertMistake("line 1", "write 4500 or 4.5000");
  }

  @Test
  void anUnclearHeaderIsRefused() {
    recommend("a,b,c\n" + SMALL).assertMistake("line 1", "name the columns");
    recommend("rating,a,b\n" + SMALL).assertMistake("line 1", "name the columns");
    recommend("user,item,rating,score\n" + SMALL).assertMistake("line 1", "'rating' or 'score'");
  }

  @Test
  void aTenthOfTheRatingsMustBeAtLeastOne() {
    recommend(SMALL.lines().limit(9).collect(joining("\n"))).assertMistake("too few ratings (9)", "at least 10");
    recommend(SMALL.lines().limit(10).collect(joining("\n"))).succeeded();
  }

  @Test
  void memoryFollowsTheRatingsAndNotThePairs() {
    // Dense, each table of 200,000 by 50,000 would take 80 GB. An item's rating is the same from all of its users.
    String ratings =
        IntStream.range(0, 200_000).mapToObj(i -> i + "," + i / 4 + "," + (1 + i / 4 % 5) + "\n").collect(joining());
    Run run = recommend(ratings, "--steps=15");
    assertThat(rmse(run)).as("where the mean gives 1.41").isLessThan(1);
    assertThat(run.err()).contains("200000 by 200000 users of 50000 items");
  }

  /** Even users like even items and odd users odd ones, so that every user and every item has the same mean. */
  private static String twoCamps(int scale) {
    return table((user, item) -> scale * (user % 2 == item % 2 ? 5 : 1));
  }

  /** Sixty users rate eight in nine of sixty items. */
  private static String table(IntBinaryOperator rating) {
    StringBuilder text = new StringBuilder(HEADER);
    for (int user = 0; user < 60; user++) {
      for (int item = 0; item < 60; item++) {
        if ((user + item) % 9 != 0) {
          text.append("u" + user + ",i" + item + "," + rating.applyAsInt(user, item) + "\n");
        }
      }
    }
    return text.toString();
  }

  private static Stream<String> itemsFor(String user, Run run) {
    return run.out().lines().filter(line -> line.startsWith("user " + user + " ")).map(line -> line.split("[ :]")[5]);
  }

  private static double rmse(Run run) {
    assertThat(run.succeeded().out()).startsWith(RMSE);
    return Double.parseDouble(run.out().lines().findFirst().orElseThrow().substring(RMSE.length()));
  }

  private Run recommend(String ratings, String... options) {
    Stream<Object> command = Stream.of("recommend", write(ratings));
    return Run.on(Device.cpu(), Stream.concat(command, Arrays.stream(options)).toArray());
  }

  private Path write(String text) {
    try {
      return Files.writeString(folder.resolve("ratings"), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
