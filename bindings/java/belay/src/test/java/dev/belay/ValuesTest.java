package dev.belay;

import static dev.belay.OnEachDevice.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The descriptions that need no device. */
class ValuesTest {
  private static final Mlp ONE_LAYER = Mlp.withInputs(9).biasedLayer(6, Activation.tanh());

  @Test
  void theVersionHasThreeNumbers() {
    assertThat(Belay.version()).matches("[1-9]\\d*\\.\\d+\\.\\d+");
  }

  @Test
  void aShapeCountsItsWeights() {
    assertThat(new NetworkShape(Cell.SUMMED_GATE, 5, 3, 2).weightCount()).isEqualTo(3 * 5 * (3 + 5) + 2 * 5);
    assertThat(new NetworkShape(Cell.LSTM, 5, 3, 2).weightCount()).isEqualTo(4 * 5 * (3 + 5 + 2) + 2 * (5 + 1));
    assertThat(new NetworkShape(Cell.GRU, 50_000, 3, 2).weightCount()).isEqualTo(3L * 50_000 * 50_005 + 2 * 50_001);
  }

  @Test
  void anMlpGrowsByCopiesAndCountsItsWeights() {
    Mlp deeper = ONE_LAYER.layer(2, Activation.bipolarSigmoid(2)).withCoarseActivations();
    assertThat(deeper.inputs()).isEqualTo(9);
    assertThat(deeper.outputs()).isEqualTo(2);
    assertThat(deeper.weightCount()).isEqualTo(6 * 10 + 2 * 6);
    assertThat(deeper).hasToString("9 inputs -> 6 biased tanh -> 2 bipolar sigmoid of slope 2.0 (coarse)");
    assertThat(ONE_LAYER.outputs()).isEqualTo(6);
    assertThat(ONE_LAYER.weightCount()).isEqualTo(6 * 10);
    assertThat(Mlp.withInputs(9).weightCount()).isZero();
  }

  @Test
  void impossibleArchitecturesAreRefused() {
    assertRefused(IllegalArgumentException.class, () -> Mlp.withInputs(0), "inputs", "0");
    assertRefused(IllegalArgumentException.class, () -> ONE_LAYER.layer(-1, Activation.relu()), "neurons", "-1");
    for (double slope : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertRefused(IllegalArgumentException.class, () -> Activation.bipolarSigmoid(slope), "slope", "" + slope);
    }
  }

  @Test
  void valuesAreEqualWhenTheyMeanTheSame() {
    Supplier<List<Object>> distinct =
        () ->
            List.of(
                Mutation.none(),
                Mutation.nudgeWeight(1, 2, 3),
                Mutation.nudgeWeight(0, 2, 3),
                Mutation.nudgeWeight(1, 0, 3),
                Mutation.nudgeWeight(1, 2, 4),
                Mutation.insertNeuron(1, 2, 3),
                Mutation.addNoise(0.5, 1),
                Mutation.addNoise(0.5, 2),
                Mutation.addNoise(0.1, 1),
                Offspring.copyOf(0),
                new Offspring(0, Mutation.removeInput(0)),
                Activation.bipolarSigmoid(1),
                Activation.bipolarSigmoid(2),
                Mlp.withInputs(1).layer(2, Activation.relu()),
                Mlp.withInputs(2).layer(2, Activation.relu()),
                Mlp.withInputs(1).layer(2, Activation.tanh()),
                Mlp.withInputs(1).biasedLayer(2, Activation.relu()),
                Mlp.withInputs(1).layer(2, Activation.relu()).withCoarseActivations(),
                Normalization.none().droppingAccents(),
                Normalization.words().droppingAccents(),
                Normalization.words().splittingCamelCase());
    assertThat(distinct.get()).doesNotHaveDuplicates().isEqualTo(distinct.get()).hasSameHashCodeAs(distinct.get());
    assertThat(Normalization.words().droppingAccents().splittingCamelCase().droppingAccents())
        .isEqualTo(Normalization.words().splittingCamelCase().droppingAccents())
        .hasToString("words, splitting camel case, dropping accents");
  }

  @Test
  void mutationsDescribeThemselves() {
    assertThat(Mutation.none()).hasToString("none");
    assertThat(Mutation.insertNeuron(3, -1, 1)).hasToString("insert neuron 3, drawing from [-1.0, 1.0)");
    assertThat(Mutation.addNoise(0.1, 0.5)).hasToString("add noise of deviation 0.5 at rate 0.1");
    assertThat(Mutation.removeOutput(2)).hasToString("remove output 2");
  }
}
