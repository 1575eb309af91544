package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.Plain;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkTest extends OnEachDevice {
  private final Random random = new Random(1);
  private final RandomNetwork plain = new RandomNetwork(random, 7, 11, 3);

  static void assertClose(float[] actual, double[] expected) {
    assertThat(Plain.widen(actual)).containsExactly(expected, within(2e-4));
  }

  @ParameterizedTest(name = "{0} with {1} neurons, {2} inputs, {3} outputs")
  @CsvSource({
    "SUMMED_GATE, 1, 1, 1", "SUMMED_GATE, 17, 5, 2", "SUMMED_GATE, 100, 800, 30", "LSTM, 17, 5, 2", "GRU, 17, 5, 2"
  })
  void stepsAsItsEquationsSay(Cell cell, int neurons, int inputs, int outputs) {
    RandomNetwork expected = new RandomNetwork(random, new NetworkShape(cell, neurons, inputs, outputs));
    Network network = expected.upload(scope);
    for (int step = 0; step < 3; step++) {
      float[] input = Plain.uniform(random, inputs);
      assertClose(scope.step(network, input), expected.step(input));
    }
    assertClose(network.toFloatArray(NetworkPart.HIDDEN_STATE), expected.reference.hiddenState());
    if (cell != Cell.GRU) {
      assertClose(network.toFloatArray(NetworkPart.CELL_STATE), expected.reference.cellState());
    }
  }

  @Test
  void aRunTakesAStepForEachRowAndTheStateCarriesOn() {
    Network network = plain.upload(scope);
    float[][] inputs = Plain.uniformRows(random, 5, 11);
    float[][] outputs = scope.run(network, scope.matrix(inputs)).toFloatRows();
    for (int step = 0; step < inputs.length; step++) {
      assertClose(outputs[step], plain.step(inputs[step]));
    }
    assertClose(scope.step(network, inputs[0]), plain.step(inputs[0]));
  }

  @Test
  void aResetClearsTheStateAndKeepsTheWeights() {
    Network network = plain.upload(scope);
    scope.reset(network);
    assertThat(network.toFloatArray(NetworkPart.HIDDEN_STATE)).containsOnly(0);
    assertThat(network.toFloatArray(NetworkPart.CELL_STATE)).containsOnly(0);
    assertThat(network.toFloatArray(NetworkPart.WEIGHTS)).isEqualTo(plain.weights());
  }

  @Test
  void mayStepIntoItsOwnInput() {
    RandomNetwork expected = new RandomNetwork(random, 4, 3, 3);
    float[] signal = Plain.uniform(random, 3);
    double[] output = expected.step(signal);
    scope.stepInto(signal, expected.upload(scope), signal);
    assertClose(signal, output);
  }

  @ParameterizedTest
  @EnumSource
  void eachPartIsWrittenAndReadAloneInEitherLayout(Cell cell) {
    RandomNetwork source = new RandomNetwork(random, new NetworkShape(cell, 7, 11, 3));
    source.parts.forEach(
        (part, byRows) -> {
          float[] byColumns = Plain.transpose(byRows, source.rows(part));
          Network network = scope.network(source.shape);
          scope.write(network, part, HostArray.of(byColumns).columnMajor());

          source.parts.forEach(
              (each, values) ->
                  assertThat(network.toFloatArray(each)).isEqualTo(each == part ? byRows : new float[values.length]));
          float[] back = new float[byRows.length];
          network.read(part, HostArray.of(back).columnMajor());
          assertThat(back).as(part.name()).isEqualTo(byColumns);
        });
  }

  @ParameterizedTest
  @EnumSource
  void allWeightsAreOneVectorInTheDocumentedOrder(Cell cell) {
    RandomNetwork source = new RandomNetwork(random, new NetworkShape(cell, 7, 11, 3));
    assertThat(source.upload(scope).toFloatArray(NetworkPart.WEIGHTS)).isEqualTo(source.weights());
    Network flat = scope.network(source.shape, Map.of(NetworkPart.WEIGHTS, HostArray.of(source.weights())));
    assertThat(flat.toFloatArray(NetworkPart.READOUT)).isEqualTo(source.parts.get(NetworkPart.READOUT));
  }

  @Test
  void aPartThatTheCellLacksOrThatIsGivenTwiceIsRefused() {
    Network gru = scope.network(new NetworkShape(Cell.GRU, 1, 1, 1));
    Map<NetworkPart, HostArray> overlapping =
        Map.of(NetworkPart.WEIGHTS, HostArray.of(plain.weights()), NetworkPart.W_IN, HostArray.of(new float[49]));
    assertRefused(IllegalArgumentException.class, () -> gru.toFloatArray(NetworkPart.CELL_STATE), "GRU");
    assertRefused(IllegalArgumentException.class, () -> gru.toFloatArray(NetworkPart.W_IN), "GRU");
    assertRefused(IllegalArgumentException.class, () -> scope.network(plain.shape, overlapping), "overlap");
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
    assertRefused(ShapeException.class, () -> scope.run(network, scope.matrix(new float[2][12])), "11", "12");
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
