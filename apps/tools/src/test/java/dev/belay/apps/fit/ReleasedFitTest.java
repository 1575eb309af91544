package dev.belay.apps.fit;

import static dev.belay.ElementType.F32;
import static dev.belay.apps.Evolving.testError;
import static dev.belay.apps.Evolving.winner;
import static dev.belay.apps.Evolving.winningGeneration;
import static dev.belay.apps.RealData.realData;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Scope;
import dev.belay.apps.evolve.LearningCurve;
import dev.belay.apps.evolve.ReleasedCheckpoint;
import dev.belay.apps.evolve.RunOptions;
import dev.belay.apps.evolve.Settings;
import dev.belay.cli.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected figures are those that release 1.0 prints. */
class ReleasedFitTest {
  private ReleasedCheckpoint checkpoint;

  @BeforeEach
  void copyCheckpoint(@TempDir Path folder) throws IOException {
    checkpoint = ReleasedCheckpoint.copyOf("fit.checkpoint", folder);
  }

  @Test
  void opensWholeWithoutItsRows() {
    Settings settings =
        new Settings("fit", new RunOptions())
            .with("--inputs", 9)
            .with("--hidden", "16,8")
            .with("--population", 128)
            .with("training rows", "245 with digest 89a860411ff1bd7c")
            .with("validation rows", "70 with digest f237e1f9e3e85422");
    Architecture architecture = Architecture.of(9, List.of(16, 8), 2);
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      Examples zeros = new Examples(scope.zeros(F32, 1, 9), scope.zeros(F32, 1, 2), 1);
      EvolutionStrategy strategy =
          new EvolutionStrategy(scope, architecture.toMlp(), architecture.randomWeights(scope, 0), zeros, zeros, 64);

      LearningCurve curve = checkpoint.restoreWhole(settings, strategy);
      assertThat(curve.winningGeneration()).isEqualTo(40);
      assertThat(curve.winningScore().training()).isCloseTo(0.027510, within(1e-6));
      assertThat(curve.winningScore().validation()).isCloseTo(0.060673, within(1e-6));
    }
  }

  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void resumesToTheSameResult(Device device) {
    Run run = resume(device, 40);
    assertThat(run.err()).contains("resuming after generation 40");
    assertThat(testError(run)).isCloseTo(0.037204, within(2e-6));
    assertThat(winner(run)).contains("a 9-16-8-2 perceptron with 314 weights, from generation 40");
  }

  @Test
  void goesOnAsThatReleaseWould() {
    Run run = resume(Device.cpu(), 50);
    assertThat(testError(run)).isCloseTo(0.037035, within(1e-5));
    assertThat(winningGeneration(run)).isEqualTo(42);
  }

  private Run resume(Device device, int generations) {
    Path rows = realData("proben1", "cancer1.train.txt");
    return Run.on(
        device, "fit", rows, "--inputs=9", "--generations", generations, "--seed=1", "--checkpoint", checkpoint.file());
  }
}
