package dev.belay.apps;

import static dev.belay.apps.Evolving.join;
import static dev.belay.apps.Evolving.products;
import static dev.belay.apps.Evolving.testError;
import static dev.belay.apps.Evolving.winner;
import static dev.belay.apps.RealData.realData;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.Device;
import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FitTest {
  private static final String ROWS = products(100, 1, 1);

  @TempDir Path folder;

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void learnsWhatNoLinearModelCan(Device device) {
    Path file = write("rows", products(1000, 1, 1));
    Run run = Run.on(device, "fit", file, "--inputs=2", "--hidden=6,12", "--generations=200", "--population=64");
    assertThat(testError(run)).as("where the mean gives 0.1").isLessThan(0.005);
    assertThat(winner(run)).contains("a 2-6-12-2 perceptron with 128 weights");
    assertThat(run.err())
        .contains("700 to train, 200 to validate, 100 to test", "generation 20 of 200", "generation 200 of 200")
        .doesNotContain("warning");
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void reachesTheKnownErrorsOnProben1(Device device) {
    assertThat(testError(proben1(device, "cancer1", 9, 150))).isLessThan(0.025);
    assertThat(testError(proben1(device, "building2", 14, 400))).isLessThan(0.0030);
  }

  @Test
  void theTestRowsChangeNothingButTheTestError() throws IOException {
    Path one = folder.resolve("one");
    Path other = folder.resolve("other");
    Run plain = fit(ROWS, "--test", write("test", products(20, 2, 1)), "--checkpoint", one);
    Run changed = fit(ROWS, "--test", write("test", products(30, 3, 50)), "--checkpoint", other);
    assertThat(testError(changed)).isGreaterThan(100 * testError(plain));
    assertThat(winner(changed)).isEqualTo(winner(plain));
    assertThat(other).hasBinaryContent(Files.readAllBytes(one));
  }

  @Test
  void theValidationRowsChooseTheWinner() {
    String sums = "1 0 1\n0 1 1\n-1 0 -1\n0 -1 -1\n";
    Path alike = write("alike", sums);
    Path contrary = write("contrary", "1 0 -1\n-1 0 1\n");
    assertThat(testError(fit(sums, "--valid", alike, "--test", alike))).isLessThan(0.05);
    Run unlearnt = fit(sums, "--valid", contrary, "--test", alike);
    assertThat(testError(unlearnt)).isGreaterThan(0.3);
    assertThat(winner(unlearnt)).contains("from generation 1\n");
  }

  @Test
  void theErrorIsTheMeanPerOutputInTheTargetsUnits() {
    assertThat(testError(fit(products(100, 1, 1024))))
        .isCloseTo(1024 * 1024 * testError(fit(ROWS)), withinPercentage(0.1));
    // Constant targets are learnt all but exactly, so these are out by 3 and 4, and by nothing.
    Path test = write("test", "1 2 8 11\n1 2 5 7\n");
    assertThat(testError(fit("1 2 5 7\n".repeat(10), "--test", test))).isCloseTo(25 / 4.0, withinPercentage(1));
  }

  @Test
  void otherFormsOfATableGiveTheSameResult() {
    String expected = fit(ROWS).succeeded().out();
    assertThat(fit(ROWS.replace("\n", "\n\n")).out()).isEqualTo(expected);
    assertThat(fit("x;y;xy;xx\n" + ROWS.replace(' ', ';').replace('.', ',')).out()).isEqualTo(expected);
  }

  @Test
  void theLabelsOfADataFrameAreNotSilentlyTakenForData() {
    fit(",x,y,z\n0,4,2,8\n1,3,3,9\n2,5,1,5\n").assertMistake("line 2", "the first column has no name");
    assertThat(fit("0 1 2 3\n" + ROWS).succeeded().err()).contains("line 1: read as data");
    assertThat(fit("1 4 2\n2 3 3\n3 5 1\n4 2 2\n5 1 1\n").succeeded().err()).contains("counts the rows");
  }

  @Test
  void unusableRowsAreRefused() {
    fit("1 2\n3 4\n5 6\n").assertMistake("--inputs is 2", "but has 2");
    fit("1 2 3\n4 5 6\n").assertMistake("too few rows (2)");
    fit(ROWS + "1 2 NaN 4\n").assertMistake("line 101", "'NaN'");
    fit(ROWS, "--valid", write("narrow", "1 2 3\n")).assertMistake("narrow", "3 numbers here, but 4");
    fit("a b c\n" + "1 2 3\n".repeat(5), "--test", write("mixed", "b a c\n2 1 3\n")).assertMistake("another order");
    fit(ROWS, "--test", folder.resolve("absent")).assertMistake("absent", "no such file");
  }

  @Test
  void anErrorThatOverflowsIsNoResult() {
    Run run = fit(ROWS, "--test", write("test", "0 0 1e200 0\n"));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("overflows on the test rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--hidden=6,0 | '0' is not a whole number",
        "--hidden=, | --hidden",
        "--population=7 | must be even",
        "--population=2000000 | from 2 to 1000000",
        "--generations=2000000 | from 1 to 1000000"
      })
  void aBadFlagIsRefused(String flag, String cause) {
    Run.of("fit", write("rows", ROWS), "--inputs=2", flag).assertMistake(cause);
  }

  /** Fewer generations than the default, to keep the test short. */
  private static Run proben1(Device device, String name, int inputs, int generations) {
    return Run.on(
        device,
        "fit",
        realData("proben1", name + ".train.txt"),
        "--valid=" + realData("proben1", name + ".valid.txt"),
        "--test=" + realData("proben1", name + ".test.txt"),
        "--inputs=" + inputs,
        "--generations=" + generations);
  }

  private Run fit(String rows, Object... options) {
    Object[] command = {"fit", write("rows", rows), "--inputs=2", "--generations=60", "--population=32"};
    return Run.on(Device.cpu(), join(command, options));
  }

  private Path write(String name, String text) {
    return Evolving.write(folder.resolve(name), text);
  }
}
