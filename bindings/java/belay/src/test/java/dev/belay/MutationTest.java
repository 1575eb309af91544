package dev.belay;

import static dev.belay.NetworkPart.CELL_STATE;
import static dev.belay.NetworkPart.HIDDEN_STATE;
import static dev.belay.NetworkPart.READOUT;
import static dev.belay.NetworkPart.U_IN;
import static dev.belay.NetworkPart.WEIGHTS;
import static dev.belay.NetworkPart.W_IN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MutationTest extends OnEachDevice {
  private Network parent;

  @BeforeEach
  void makeParent() {
    parent =
        scope.network(
            shape(2, 3, 2),
            Map.of(
                U_IN, HostArray.of(new float[][] {{1, 2, 3}, {4, 5, 6}}),
                W_IN, HostArray.of(new float[][] {{7, 8}, {9, 10}}),
                READOUT, HostArray.of(new float[][] {{11, 12}, {13, 14}}),
                HIDDEN_STATE, HostArray.of(new float[] {15, 16}),
                CELL_STATE, HostArray.of(new float[] {17, 18})));
  }

  @Test
  void noMutationGivesACopyThatGoesItsOwnWay() {
    Network child = scope.mutate(parent, Mutation.none(), 0);
    scope.reset(parent);
    assertThat(child.toFloatArray(WEIGHTS)).isEqualTo(parent.toFloatArray(WEIGHTS));
    assertThat(child.toFloatArray(CELL_STATE)).containsExactly(17, 18);
  }

  @Test
  void aNudgeMovesOneWeightByADrawThatTheSeedDecides() {
    Mutation nudge = Mutation.nudgeWeight(7, 100, 200);
    float[] before = parent.toFloatArray(WEIGHTS);
    float[] after = scope.mutate(parent, nudge, 1).toFloatArray(WEIGHTS);

    assertThat(IntStream.range(0, before.length).filter(i -> after[i] != before[i])).containsExactly(7);
    assertThat(after[7] - before[7]).isBetween(100f, 200f);
    assertThat(scope.mutate(parent, nudge, 1).toFloatArray(WEIGHTS)).isEqualTo(after);
    assertThat(scope.mutate(parent, nudge, 1 + (1L << 40)).toFloatArray(WEIGHTS)).isNotEqualTo(after);
  }

  @Test
  void noiseHasItsRateAndDeviation() {
    Network zeros = scope.network(shape(80, 80, 1));
    double[] weights = Plain.widen(scope.mutate(zeros, Mutation.addNoise(0.25, 3), 1).toFloatArray(WEIGHTS));
    double[] moved = Arrays.stream(weights).filter(weight -> weight != 0).toArray();
    assertThat((double) moved.length / weights.length).isCloseTo(0.25, within(0.02));
    assertThat(Math.sqrt(Arrays.stream(moved).map(x -> x * x).average().orElseThrow())).isCloseTo(3, within(0.15));
  }

  @Test
  void aNewcomerTakesItsPlaceAmongTheWeightsThatAreKept() {
    Network neuron = scope.mutate(parent, Mutation.insertNeuron(1, -1, -1), 0);
    assertThat(neuron.shape()).isEqualTo(shape(3, 3, 2));
    assertThat(neuron.toFloatArray(W_IN)).containsExactly(7, -1, 8, -1, -1, -1, 9, -1, 10);
    assertThat(neuron.toFloatArray(HIDDEN_STATE)).containsExactly(15, 0, 16);

    Network input = scope.mutate(parent, Mutation.insertInput(3, -1, -1), 0);
    assertThat(input.shape()).isEqualTo(shape(2, 4, 2));
    assertThat(input.toFloatArray(U_IN)).containsExactly(1, 2, 3, -1, 4, 5, 6, -1);

    Network output = scope.mutate(parent, Mutation.insertOutput(0, -1, -1), 0);
    assertThat(output.shape()).isEqualTo(shape(2, 3, 3));
    assertThat(output.toFloatArray(READOUT)).containsExactly(-1, -1, 11, 12, 13, 14);
  }

  @Test
  void aRemovalKeepsEverythingElse() {
    Network neuron = scope.mutate(parent, Mutation.removeNeuron(0), 0);
    assertThat(neuron.shape()).isEqualTo(shape(1, 3, 2));
    assertThat(neuron.toFloatArray(READOUT)).containsExactly(12, 14);
    assertThat(neuron.toFloatArray(CELL_STATE)).containsExactly(18);
    assertThat(scope.mutate(parent, Mutation.removeInput(1), 0).toFloatArray(U_IN)).containsExactly(1, 3, 4, 6);
    assertThat(scope.mutate(parent, Mutation.removeOutput(1), 0).toFloatArray(READOUT)).containsExactly(11, 12);
  }

  @Test
  void anIndexOutsideTheNetworkIsRefused() {
    assertRefusedMutation(IndexOutOfBoundsException.class, Mutation.nudgeWeight(99, 0, 1), "99", "34");
    assertRefusedMutation(IndexOutOfBoundsException.class, Mutation.nudgeWeight(1L << 32, 0, 1), "4294967296");
    assertRefusedMutation(IndexOutOfBoundsException.class, Mutation.insertInput(4, 0, 1), "4", "3");
    assertRefusedMutation(IndexOutOfBoundsException.class, Mutation.removeNeuron(2), "2");
    assertRefused(IndexOutOfBoundsException.class, () -> Mutation.removeOutput(-1), "index is negative: -1");
  }

  @Test
  void impossibleValuesAreRefused() {
    assertRefusedMutation(IllegalArgumentException.class, Mutation.addNoise(5, 0.1), "rate", "5");
    assertRefusedMutation(IllegalArgumentException.class, Mutation.addNoise(0.1, Double.NaN), "deviation");
    assertRefusedMutation(IllegalArgumentException.class, Mutation.nudgeWeight(0, 2, -3), "2", "-3");
  }

  @Test
  void theLastNeuronCannotGo() {
    Network smallest = scope.network(shape(1, 1, 1));
    assertRefused(ShapeException.class, () -> scope.mutate(smallest, Mutation.removeNeuron(0), 0), "neuron");
  }

  private void assertRefusedMutation(Class<? extends RuntimeException> type, Mutation mutation, String... parts) {
    assertRefused(type, () -> scope.mutate(parent, mutation, 0), parts);
  }

  private static NetworkShape shape(int neurons, int inputs, int outputs) {
    return new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs);
  }
}
