package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkTest extends OnEachDevice {
  private final Random random = new Random(1);
  private final PlainNetwork plain = new PlainNetwork(random, 7, 11, 3);

  static void assertClose(float[] actual, double[] expected) {
    assertThat(Plain.widen(actual)).containsExactly(expected, within(2e-4));
  }

  @ParameterizedTest(name = "{0} neurons, {1} inputs, {2} outputs")
  @CsvSource({"1, 1, 1", "17, 5, 2", "100, 800, 30"})
  void stepsAsItsEquationsSay(int neurons, int inputs, int outputs) {
    PlainNetwork expected = new PlainNetwork(random, neurons, inputs, outputs);
    Network network = expected.upload(scope);
    for (int step = 0; step < 3; step++) {
      float[] input = Plain.uniform(random, inputs);
      assertClose(scope.step(network, input), expected.step(input));
    }
    assertClose(network.toFloatArray(NetworkPart.HIDDEN_STATE), expected.hidden);
    assertClose(network.toFloatArray(NetworkPart.CELL_STATE), expected.cell);
  }

  @Test
  void mayStepIntoItsOwnInput() {
    PlainNetwork expected = new PlainNetwork(random, 4, 3, 3);
    float[] signal = Plain.uniform(random, 3);
    double[] output = expected.step(signal);
    scope.stepInto(signal, expected.upload(scope), signal);
    assertClose(signal, output);
  }

  @ParameterizedTest
  @EnumSource
  void eachPartIsWrittenAndReadAloneInEitherLayout(NetworkPart part) {
    float[] byRows = plain.parts.get(part);
    float[] byColumns = Plain.transpose(byRows, plain.rows(part));
    Network network = scope.network(plain.shape);
    scope.write(network, part, HostArray.of(byColumns).columnMajor());

    for (NetworkPart each : NetworkPart.values()) {
      assertThat(network.toFloatArray(each)).isEqualTo(each == part ? byRows : new float[plain.parts.get(each).length]);
    }
    float[] back = new float[byRows.length];
    network.read(part, HostArray.of(back).columnMajor());
    assertThat(back).isEqualTo(byColumns);
  }

  @Test
  void partsMayBeNestedOrSlicedAndTheRestAreZeros() {
    Network network =
        scope.network(
            new NetworkShape(Cell.SUMMED_GATE, 2, 3, 1),
            Map.of(
                NetworkPart.U_IN, HostArray.of(new float[][] {{1, 2, 3}, {4, 5, 6}}),
                NetworkPart.W_IN, HostArray.of(new float[][] {{1, 2}, {3, 4}}).columnMajor(),
                NetworkPart.READOUT, HostArray.of(Plain.counting(9)).slice(7, 2)));
    assertThat(network.toFloatArray(NetworkPart.U_IN)).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(network.toFloatArray(NetworkPart.W_IN)).containsExactly(1, 3, 2, 4);
    assertThat(network.toFloatArray(NetworkPart.READOUT)).containsExactly(7, 8);
    assertThat(network.toFloatArray(NetworkPart.U_OUT)).isEqualTo(new float[6]);
  }

  @Test
  void knowsItsShape() {
    Network network = scope.network(plain.shape);
    assertThat(network.shape()).isEqualTo(new NetworkShape(Cell.SUMMED_GATE, 7, 11, 3));
    assertThat(network.toString()).contains("neurons=7", "inputs=11", "outputs=3", deviceId);
  }

  @Test
  void aRefusedCallLeavesWeightsAndStateAlone() {
    Network network = plain.upload(scope);
    assertRefused(ShapeException.class, () -> scope.step(network, new float[12]), "11", "12");
    assertRefused(ShapeException.class, () -> scope.stepInto(new float[4], network, new float[11]), "3", "4");
    assertRefused(
        ShapeException.class, () -> scope.write(network, NetworkPart.U_IN, HostArray.of(new float[11][7])), "7x11");
    assertRefused(ShapeException.class, () -> network.read(NetworkPart.READOUT, HostArray.of(new float[20])), "20");
    assertRefused(
        ElementTypeException.class, () -> scope.write(network, NetworkPart.W_IN, HostArray.of(new double[49])), "f64");
    plain.parts.forEach((part, values) -> assertThat(network.toFloatArray(part)).isEqualTo(values));
  }

  @Test
  void impossibleSizesAreRefused() {
    Cell cell = Cell.SUMMED_GATE;
    assertRefused(IllegalArgumentException.class, () -> new NetworkShape(cell, 0, 1, 1), "neurons", "0");
    assertRefused(IllegalArgumentException.class, () -> new NetworkShape(cell, 1, -1, 1), "inputs", "-1");
    assertRefused(IllegalArgumentException.class, () -> new NetworkShape(cell, 1, 1, -2), "outputs", "-2");
    NetworkShape huge = new NetworkShape(cell, Integer.MAX_VALUE, Integer.MAX_VALUE, 1);
    assertRefused(LimitException.class, () -> scope.network(huge), "2147483647");
  }
}
