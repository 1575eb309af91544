package dev.belay.apps;

import static dev.belay.apps.Evolving.join;
import static dev.belay.apps.Evolving.testError;
import static dev.belay.apps.Evolving.wave;
import static dev.belay.apps.Evolving.winner;
import static dev.belay.apps.RealData.realData;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.Device;
import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
  private static final String WAVE = wave(0, 60, 1);

  @TempDir Path folder;

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void everyCellLearnsAWave(Device device) {
    for (String cell : List.of("summed", "lstm", "gru")) {
      Run run = Run.on(device, "forecast", write(WAVE), "--cell=" + cell, "--generations=100", "--population=64");
      assertThat(testError(run)).as(cell + ", where repeating gives 0.46").isLessThan(0.05);
      assertThat(winner(run)).contains(cell + " cell");
      assertThat(run.err()).contains("generation 10 of 100", "generation 100 of 100").doesNotContain("warning");
    }
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void reachesTheKnownErrorOnSunspots(Device device) {
    Path file = realData("sunspots", "sunspots_yearly.txt");
    Object[] command = {"forecast", file, "--train-rows=221", "--test-rows=35", "--generations=150"};
    List<Run> runs = IntStream.rangeClosed(1, 3).mapToObj(i -> Run.on(device, join(command, "--seed=" + i))).toList();
    assertThat(runs.stream().map(Evolving::testError).sorted().toList().get(1)).as("the median").isLessThan(400);
    assertThat(runs.get(0).err()).contains("repeating the last value gives 638.3");
  }

  @Test
  void cannotPredictNoiseSinceItNeverSeesTheValueAhead() {
    String noise = new Random(1).ints(200, 0, 2).mapToObj(bit -> 2 * bit + "\n").collect(joining());
    assertThat(testError(forecast(noise))).as("where the mean gives 1").isBetween(0.8, 2.0);
  }

  @Test
  void theWinnerIsChosenOnTheLastTrainingRowsButNotFromTheFirstGenerations() {
    // Networks learn the wave ever better, and so do ever worse on the zigzag that validates them.
    String rows = wave(0, 48, 1) + "0 2\n0 4\n".repeat(7);
    Run run = Run.on(Device.cpu(), "forecast", write(rows), "--train-rows=60", "--generations=300", "--population=16");
    assertThat(Evolving.winningGeneration(run)).isBetween(100, 299);
  }

  @Test
  void theTestRowsChangeNothingButTheTestError() throws IOException {
    Path one = folder.resolve("one");
    Path other = folder.resolve("other");
    Run plain = forecast(WAVE, "--train-rows=50", "--checkpoint", one);
    Run changed = forecast(wave(0, 50, 1) + wave(50, 70, 40), "--train-rows=50", "--checkpoint", other);
    assertThat(testError(changed)).isGreaterThan(100 * testError(plain));
    assertThat(winner(changed)).isEqualTo(winner(plain));
    assertThat(other).hasBinaryContent(Files.readAllBytes(one));
  }

  @Test
  void theErrorIsTheMeanOverJustTheTestRowsInTheSeriesUnits() {
    assertThat(testError(forecast(wave(0, 60, 1024))))
        .isCloseTo(1024 * 1024 * testError(forecast(WAVE)), withinPercentage(0.1));
    // A constant is learnt all but exactly, and the last test row is no input to any other.
    Run run = forecast("7\n".repeat(53) + "17\n1000\n", "--train-rows=50", "--test-rows=4");
    assertThat(testError(run)).isCloseTo(100 / 4.0, withinPercentage(2));
  }

  @ParameterizedTest
  @CsvSource({"--seed=1, 48, 12", "--train-rows=20, 20, 40", "--test-rows=5, 55, 5"})
  void aCountThatIsNotGivenIsTheRest(String flag, int training, int test) {
    assertThat(forecast(WAVE, flag).succeeded().err()).contains(training + " to train", "; " + test + " to test");
  }

  @Test
  void onlyTheLastColumnCounts() {
    String expected = forecast(WAVE).succeeded().out();
    assertThat(forecast(WAVE.replaceAll("(?m)^\\S+ ", "")).out()).isEqualTo(expected);
    assertThat(forecast("day,level\n" + WAVE.replaceAll("(?m)^(\\S+) ", "day $1,")).out()).isEqualTo(expected);
  }

  @Test
  void aSeriesThatRunsBackwardsGetsAWarning() {
    String rows = IntStream.range(0, 20).mapToObj(i -> 2020 - i + "-01-01," + i % 3 + "\n").collect(joining());
    assertThat(forecast(rows).succeeded().err()).contains("line 1: the newest row seems to come first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--train-rows=60 | there are 60 rows, too few for 60 to train and 1 to test",
        "--train-rows=50 --test-rows=11 | too few for 50 to train and 11 to test",
        "--test-rows=2147483647 | there are 60 rows",
        "--train-rows=9 | too few training rows (9): the minimum is 10",
        "--cell=elman | lstm"
      })
  void aBadFlagIsRefused(String flags, String cause) {
    forecast(WAVE, (Object[]) flags.split(" ")).assertMistake(cause);
  }

  @Test
  void aGapIsRefusedWithItsLine() {
    forecast(WAVE + "60 NA\n").assertMistake("line 61", "'NA'");
    forecast(WAVE + "60\n").assertMistake("line 61", "has 1 cell");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "\"\"", "\n"})
  void anEmptyCellInASingleColumnIsRefusedWithItsLine(String cell) {
    String values = "3\n4\n".repeat(10);
    forecast("level\n" + values + cell + "\n" + values).assertMistake("line 22", "the value is missing");
    forecast((values + cell + "\n" + values).replace("\n", "\r\r\n")).assertMistake("line 41", "is missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "n/a", "-inf", "#DIV/0!", "-", "１２"})
  void aFirstValueThatIsNoNumberIsNotTakenForTheHeader(String cell) {
    forecast("level\n" + cell + "\n" + "3\n4\n".repeat(10)).assertMistake("line 2", "'" + cell + "'");
  }

  @Test
  void emptyLinesThatHideNoValueAreSkipped() {
    String values = WAVE.replaceAll("(?m)^\\S+ ", "");
    String expected = forecast(values).succeeded().out();
    assertThat(forecast("\n" + values + "\n\n").out()).isEqualTo(expected);
    assertThat(forecast(values.replace("\n", "\n\n")).out()).isEqualTo(expected);
    assertThat(forecast(values.replaceFirst("\n", "\n\n# second day\n")).out()).isEqualTo(expected);

    Run startsLate = forecast("level\n\n" + values);
    assertThat(startsLate.out()).isEqualTo(expected);
    assertThat(startsLate.err()).contains("line 2: the line is empty, so the series starts on line 3");

    Run besideTimes = forecast(WAVE.replaceFirst("\n", "\n\n"));
    assertThat(besideTimes.out()).isEqualTo(expected);
    assertThat(besideTimes.err()).contains("line 2: the row is empty");
  }

  private Run forecast(String rows, Object... options) {
    Object[] command = {"forecast", write(rows), "--generations=30", "--population=32"};
    return Run.on(Device.cpu(), join(command, options));
  }

  private Path write(String text) {
    return Evolving.write(folder.resolve("series"), text);
  }
}
