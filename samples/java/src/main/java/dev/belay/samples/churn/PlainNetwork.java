package dev.belay.samples.churn;

import dev.belay.Cell;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import java.util.EnumMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** A summed-gate network in plain Java. Its weights are flat column-major arrays, and it steps in double precision. */
final class PlainNetwork {
  private static final int MAX_NEURONS = 100;
  private static final int MAX_INPUTS = 800;
  private static final int MAX_OUTPUTS = 30;

  private final NetworkShape shape;
  private final Map<NetworkPart, float[]> parts;
  private double[] hidden;
  private double[] cell;

  private PlainNetwork(NetworkShape shape, Map<NetworkPart, float[]> parts) {
    this.shape = shape;
    this.parts = parts;
    setState(parts.get(NetworkPart.HIDDEN_STATE), parts.get(NetworkPart.CELL_STATE));
  }

  /** Returns a network of random sizes, with weights and state uniform in [-1, 1). */
  static PlainNetwork draw(RandomGenerator random) {
    int neurons = 1 + random.nextInt(MAX_NEURONS);
    int inputs = 1 + random.nextInt(MAX_INPUTS);
    int outputs = 1 + random.nextInt(MAX_OUTPUTS);
    Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);
    parts.put(NetworkPart.HIDDEN_STATE, uniform(random, neurons));
    parts.put(NetworkPart.CELL_STATE, uniform(random, neurons));
    parts.put(NetworkPart.READOUT, uniform(random, outputs * neurons));
    parts.put(NetworkPart.W_OUT, uniform(random, neurons * neurons));
    parts.put(NetworkPart.W_IN, uniform(random, neurons * neurons));
    parts.put(NetworkPart.W_CHANGE, uniform(random, neurons * neurons));
    parts.put(NetworkPart.U_OUT, uniform(random, neurons * inputs));
    parts.put(NetworkPart.U_IN, uniform(random, neurons * inputs));
    parts.put(NetworkPart.U_CHANGE, uniform(random, neurons * inputs));
    return new PlainNetwork(new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs), parts);
  }

  static float[] uniform(RandomGenerator random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = 2 * random.nextFloat() - 1;
    }
    return values;
  }

  NetworkShape shape() {
    return shape;
  }

  /** Returns the weights, and the state before the first step. */
  Map<NetworkPart, float[]> initialParts() {
    return parts;
  }

  void setState(float[] hiddenState, float[] cellState) {
    hidden = widen(hiddenState);
    cell = widen(cellState);
  }

  /** Advances the state by the equations of {@link Cell#SUMMED_GATE}, and returns the output. */
  double[] step(float[] input) {
    double[] x = widen(input);
    double[] out = gate(NetworkPart.W_OUT, NetworkPart.U_OUT, x);
    double[] in = gate(NetworkPart.W_IN, NetworkPart.U_IN, x);
    double[] change = gate(NetworkPart.W_CHANGE, NetworkPart.U_CHANGE, x);
    for (int i = 0; i < shape.neurons(); i++) {
      cell[i] += in[i] * change[i];
      hidden[i] = out[i] * logistic(cell[i]);
    }
    return multiply(NetworkPart.READOUT, hidden);
  }

  private double[] gate(NetworkPart stateWeights, NetworkPart inputWeights, double[] x) {
    double[] fromState = multiply(stateWeights, hidden);
    double[] fromInput = multiply(inputWeights, x);
    return IntStream.range(0, shape.neurons())
        .mapToDouble(i -> logistic(fromState[i]) + logistic(fromInput[i]))
        .toArray();
  }

  private double[] multiply(NetworkPart part, double[] vector) {
    float[] matrix = parts.get(part);
    double[] product = new double[matrix.length / vector.length];
    for (int column = 0; column < vector.length; column++) {
      for (int row = 0; row < product.length; row++) {
        product[row] += matrix[column * product.length + row] * vector[column];
      }
    }
    return product;
  }

  private static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }

  private static double[] widen(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }
}
