package dev.belay;

import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A summed-gate network with random row-major weights, stepped in double precision. */
final class PlainNetwork {
  final NetworkShape shape;
  final Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);
  final double[] hidden;
  final double[] cell;

  PlainNetwork(Random random, int neurons, int inputs, int outputs) {
    shape = new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs);
    for (NetworkPart part : NetworkPart.values()) {
      parts.put(part, Plain.uniform(random, rows(part) * columns(part)));
    }
    hidden = Plain.widen(parts.get(NetworkPart.HIDDEN_STATE));
    cell = Plain.widen(parts.get(NetworkPart.CELL_STATE));
  }

  int rows(NetworkPart part) {
    return part == NetworkPart.READOUT ? shape.outputs() : shape.neurons();
  }

  int columns(NetworkPart part) {
    return switch (part) {
      case HIDDEN_STATE, CELL_STATE -> 1;
      case U_OUT, U_IN, U_CHANGE -> shape.inputs();
      case W_OUT, W_IN, W_CHANGE, READOUT -> shape.neurons();
    };
  }

  Network upload(Scope scope) {
    Map<NetworkPart, HostArray> arrays = new EnumMap<>(NetworkPart.class);
    parts.forEach((part, values) -> arrays.put(part, HostArray.of(values)));
    return scope.network(shape, arrays);
  }

  double[] step(float[] input) {
    double[] x = Plain.widen(input);
    double[] h = hidden.clone();
    for (int i = 0; i < shape.neurons(); i++) {
      double out = logistic(dot(NetworkPart.W_OUT, i, h)) + logistic(dot(NetworkPart.U_OUT, i, x));
      double in = logistic(dot(NetworkPart.W_IN, i, h)) + logistic(dot(NetworkPart.U_IN, i, x));
      double change = logistic(dot(NetworkPart.W_CHANGE, i, h)) + logistic(dot(NetworkPart.U_CHANGE, i, x));
      cell[i] += in * change;
      hidden[i] = out * logistic(cell[i]);
    }
    return IntStream.range(0, shape.outputs()).mapToDouble(i -> dot(NetworkPart.READOUT, i, hidden)).toArray();
  }

  private double dot(NetworkPart part, int row, double[] vector) {
    float[] weights = parts.get(part);
    return IntStream.range(0, vector.length).mapToDouble(j -> weights[row * vector.length + j] * vector[j]).sum();
  }

  private static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }
}
