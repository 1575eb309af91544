package dev.belay.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Main;
import dev.belay.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  @Test
  void withNoSampleNamedItRunsTheTour() {
    assertThat(Run.of().succeeded().out()).isEqualTo(Run.of("tour").out()).startsWith("Matrices");
    assertThat(Run.of("--device", "cpu").succeeded()).isEqualTo(Run.of("tour", "--device", "cpu"));
  }

  @Test
  void theDeviceMayComeBeforeOrAfterTheSample() {
    Run.of("--device", "abacus", "tour").assertMistake("--device", "abacus");
    Run.of("tour", "--device=abacus").assertMistake("--device", "abacus");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tour", "devices", "churn", "streams", "scratch", "mistakes", "k-means", "pca", "ridge", "balance",
        "gated-cell", "partitions", "ratings", "seventeen"
      })
  void everySampleHasHelp(String sample) {
    Run.assertHasHelp(sample);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "allign | allign",
        "tour --fast | --fast",
        "balance --generations 0 | --generations",
        "balance --plot no/such/folder/x.svg | x.svg",
        "balance --plot data.txt | must end in .svg",
        "churn --tasks 0 | --tasks",
        "churn --steps 99999999999 | --steps",
        "churn --threads 5000 | from 1 to 1000, not 5000",
        "churn --seed x | --seed"
      })
  void aMistakeGetsOneLine(String commandLine, String cause) {
    Run.of((Object[]) commandLine.split(" ")).assertMistake(cause);
  }

  @Test
  void aMissingGpuIsAFailureAndNeverAQuietSwitchToTheCpu() {
    Run run = Run.of("tour", "--device", "cuda:999");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).contains("cuda:999");
  }

  @Test
  void resultsThatCannotBeWrittenAreAFailure() throws Exception {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(Main.run(new String[] {"--device", "cpu"}, closed, err)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("cannot write the results");
  }

  @Test
  void resultsAreTheSameInEveryLocale() {
    Run expected = Run.of("tour", "--device", "cpu");
    Locale original = Locale.getDefault();
    try {
      Locale.setDefault(Locale.forLanguageTag("ar-EG"));
      assertThat(Run.of("tour", "--device", "cpu")).isEqualTo(expected);
    } finally {
      Locale.setDefault(original);
    }
  }
}
