package dev.belay;

import static dev.belay.NetworkPart.BIAS_HH;
import static dev.belay.NetworkPart.BIAS_IH;
import static dev.belay.NetworkPart.CELL_STATE;
import static dev.belay.NetworkPart.HIDDEN_STATE;
import static dev.belay.NetworkPart.READOUT;
import static dev.belay.NetworkPart.READOUT_BIAS;
import static dev.belay.NetworkPart.U_CHANGE;
import static dev.belay.NetworkPart.U_IN;
import static dev.belay.NetworkPart.U_OUT;
import static dev.belay.NetworkPart.WEIGHT_HH;
import static dev.belay.NetworkPart.WEIGHT_IH;
import static dev.belay.NetworkPart.W_CHANGE;
import static dev.belay.NetworkPart.W_IN;
import static dev.belay.NetworkPart.W_OUT;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A gated network with random row-major weights and state, stepped in double precision. */
final class PlainNetwork {
  final NetworkShape shape;

  /** Each part that the cell has, as it was at the start, but for {@link NetworkPart#WEIGHTS}. */
  final Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);

  final double[] hidden;
  final double[] cell;

  PlainNetwork(Random random, int neurons, int inputs, int outputs) {
    this(random, new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs));
  }

  PlainNetwork(Random random, NetworkShape shape) {
    this.shape = shape;
    weightParts().forEach(part -> parts.put(part, Plain.uniform(random, rows(part) * columns(part))));
    parts.put(HIDDEN_STATE, Plain.uniform(random, shape.neurons()));
    if (shape.cell() != Cell.GRU) {
      parts.put(CELL_STATE, Plain.uniform(random, shape.neurons()));
    }
    hidden = Plain.widen(parts.get(HIDDEN_STATE));
    cell = Plain.widen(parts.getOrDefault(CELL_STATE, new float[0]));
  }

  int rows(NetworkPart part) {
    return switch (part) {
      case READOUT, READOUT_BIAS -> shape.outputs();
      case WEIGHT_IH, WEIGHT_HH, BIAS_IH, BIAS_HH -> (shape.cell() == Cell.LSTM ? 4 : 3) * shape.neurons();
      default -> shape.neurons();
    };
  }

  int columns(NetworkPart part) {
    return switch (part) {
      case U_OUT, U_IN, U_CHANGE, WEIGHT_IH -> shape.inputs();
      case W_OUT, W_IN, W_CHANGE, WEIGHT_HH, READOUT -> shape.neurons();
      default -> 1;
    };
  }

  /** Returns what {@link NetworkPart#WEIGHTS} should hold. */
  float[] weights() {
    FloatBuffer all = FloatBuffer.allocate(weightParts().stream().mapToInt(part -> parts.get(part).length).sum());
    weightParts().forEach(part -> all.put(parts.get(part)));
    return all.array();
  }

  Network upload(Scope scope) {
    Map<NetworkPart, HostArray> arrays = new EnumMap<>(NetworkPart.class);
    parts.forEach((part, values) -> arrays.put(part, HostArray.of(values)));
    return scope.network(shape, arrays);
  }

  /** Reads only as much of the input as the network has inputs for, as in a population. */
  double[] step(float[] input) {
    double[] x = Plain.widen(Arrays.copyOf(input, shape.inputs()));
    double[] h = hidden.clone();
    for (int i = 0; i < shape.neurons(); i++) {
      hidden[i] =
          switch (shape.cell()) {
            case SUMMED_GATE -> stepSummedGate(i, x, h);
            case LSTM -> stepLstm(i, x, h);
            case GRU -> stepGru(i, x, h);
          };
    }
    float[] biases = parts.getOrDefault(READOUT_BIAS, new float[shape.outputs()]);
    return IntStream.range(0, shape.outputs()).mapToDouble(i -> dot(READOUT, i, hidden) + biases[i]).toArray();
  }

  private List<NetworkPart> weightParts() {
    return shape.cell() == Cell.SUMMED_GATE
        ? List.of(U_OUT, U_IN, U_CHANGE, W_OUT, W_IN, W_CHANGE, READOUT)
        : List.of(WEIGHT_IH, WEIGHT_HH, BIAS_IH, BIAS_HH, READOUT, READOUT_BIAS);
  }

  private double stepSummedGate(int i, double[] x, double[] h) {
    double out = logistic(dot(W_OUT, i, h)) + logistic(dot(U_OUT, i, x));
    double in = logistic(dot(W_IN, i, h)) + logistic(dot(U_IN, i, x));
    double change = logistic(dot(W_CHANGE, i, h)) + logistic(dot(U_CHANGE, i, x));
    cell[i] += in * change;
    return out * logistic(cell[i]);
  }

  private double stepLstm(int i, double[] x, double[] h) {
    double[] gates = IntStream.range(0, 4).mapToDouble(gate -> fromInput(gate, i, x) + fromState(gate, i, h)).toArray();
    cell[i] = logistic(gates[1]) * cell[i] + logistic(gates[0]) * Math.tanh(gates[2]);
    return logistic(gates[3]) * Math.tanh(cell[i]);
  }

  private double stepGru(int i, double[] x, double[] h) {
    double reset = logistic(fromInput(0, i, x) + fromState(0, i, h));
    double update = logistic(fromInput(1, i, x) + fromState(1, i, h));
    return (1 - update) * Math.tanh(fromInput(2, i, x) + reset * fromState(2, i, h)) + update * h[i];
  }

  private double fromInput(int gate, int neuron, double[] x) {
    int row = gate * shape.neurons() + neuron;
    return dot(WEIGHT_IH, row, x) + parts.get(BIAS_IH)[row];
  }

  private double fromState(int gate, int neuron, double[] h) {
    int row = gate * shape.neurons() + neuron;
    return dot(WEIGHT_HH, row, h) + parts.get(BIAS_HH)[row];
  }

  private double dot(NetworkPart part, int row, double[] vector) {
    float[] weights = parts.get(part);
    return IntStream.range(0, vector.length).mapToDouble(j -> weights[row * vector.length + j] * vector[j]).sum();
  }

  private static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }
}
