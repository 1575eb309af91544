package dev.belay.apps.forecast;

import static dev.belay.apps.Evolving.testError;
import static dev.belay.apps.Evolving.winner;
import static dev.belay.apps.RealData.realData;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.Cell;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.NetworkShape;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.apps.evolve.LearningCurve;
import dev.belay.apps.evolve.ReleasedCheckpoint;
import dev.belay.apps.evolve.RunOptions;
import dev.belay.apps.evolve.Scale;
import dev.belay.apps.evolve.Settings;
import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected figures are those that release 1.0 prints. */
class ReleasedForecastTest {
  private ReleasedCheckpoint checkpoint;

  @BeforeEach
  void copyCheckpoint(@TempDir Path folder) throws IOException {
    checkpoint = ReleasedCheckpoint.copyOf("forecast.checkpoint", folder);
  }

  @Test
  void opensWholeWithoutItsRows() {
    Settings settings =
        new Settings("forecast", new RunOptions())
            .with("--cell", CellName.GRU)
            .with("--population", 32)
            .with("training rows", "221 with digest de6aca1801cd7ea6");
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      double[] zeros = new double[221];
      Sequence rows = Sequence.of(scope, zeros, Scale.of(scope, scope.column(zeros), Per.MATRIX));
      GeneticAlgorithm search = new GeneticAlgorithm(scope, Cell.GRU, rows, 32, 0);

      LearningCurve curve = checkpoint.restoreWhole(settings, search);
      assertThat(curve.winningGeneration()).isEqualTo(20);
      assertThat(curve.winningScore().training()).isCloseTo(405.95, within(0.01));
      assertThat(curve.winningScore().validation()).isCloseTo(274.57, within(0.01));
      assertThat(search.winner().shape(0)).isEqualTo(new NetworkShape(Cell.GRU, 2, 4, 1));
    }
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void resumesToTheSameResult(Device device) {
    Run run =
        Run.on(
            device,
            "forecast",
            realData("sunspots", "sunspots_yearly.txt"),
            "--train-rows=221",
            "--test-rows=35",
            "--generations=20",
            "--population=32",
            "--seed=1",
            "--checkpoint=" + checkpoint.file());
    assertThat(run.err()).contains("resuming after generation 20");
    assertThat(testError(run)).isCloseTo(582.30, within(0.05));
    assertThat(winner(run)).contains("gru cell, neurons 2, past values 3, from generation 20");
  }
}
