package dev.belay.samples.soak;

import dev.belay.Cell;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;

/** A gated network of any {@link Cell} in plain Java, which starts at rest and steps in double precision. */
final class PlainCell {
  private final NetworkShape shape;
  private final double[] weights;
  private final double[] hidden;
  private final double[] cell;
  private int nextWeight;

  /** The weights are in the order of {@link NetworkPart#WEIGHTS}; any beyond the shape's are ignored. */
  PlainCell(NetworkShape shape, double[] weights) {
    this.shape = shape;
    this.weights = weights;
    this.hidden = new double[shape.neurons()];
    this.cell = new double[shape.neurons()];
  }

  double[] step(double[] input) {
    int rows = (shape.cell() == Cell.LSTM ? 4 : 3) * shape.neurons();
    nextWeight = 0;
    double[] fromInput = multiply(rows, input);
    double[] fromState = multiply(rows, hidden);
    addBiases(fromInput);
    addBiases(fromState);
    for (int neuron = 0; neuron < shape.neurons(); neuron++) {
      advance(neuron, gatesOf(neuron, fromInput), gatesOf(neuron, fromState));
    }
    double[] output = multiply(shape.outputs(), hidden);
    addBiases(output);
    return output;
  }

  private void advance(int i, double[] x, double[] h) {
    if (shape.cell() == Cell.SUMMED_GATE) {
      cell[i] += (logistic(x[1]) + logistic(h[1])) * (logistic(x[2]) + logistic(h[2]));
      hidden[i] = (logistic(x[0]) + logistic(h[0])) * logistic(cell[i]);
    } else if (shape.cell() == Cell.LSTM) {
      cell[i] = logistic(x[1] + h[1]) * cell[i] + logistic(x[0] + h[0]) * Math.tanh(x[2] + h[2]);
      hidden[i] = logistic(x[3] + h[3]) * Math.tanh(cell[i]);
    } else {
      double kept = logistic(x[1] + h[1]);
      hidden[i] = (1 - kept) * Math.tanh(x[2] + logistic(x[0] + h[0]) * h[2]) + kept * hidden[i];
    }
  }

  private double[] gatesOf(int neuron, double[] sums) {
    return Table.fill(sums.length / shape.neurons(), gate -> sums[gate * shape.neurons() + neuron]);
  }

  private double[] multiply(int rows, double[] vector) {
    return Table.fill(rows, row -> Table.sum(vector.length, column -> weights[nextWeight++] * vector[column]));
  }

  private void addBiases(double[] sums) {
    if (shape.cell() != Cell.SUMMED_GATE) {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += weights[nextWeight++];
      }
    }
  }

  private static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }
}
