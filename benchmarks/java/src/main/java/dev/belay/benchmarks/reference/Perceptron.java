package dev.belay.benchmarks.reference;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A multi-layer perceptron with no biases and a bipolar sigmoid in every layer, in double precision.
 *
 * @param widths the number of inputs, then the neurons of each layer
 * @param slope the sigmoid's
 */
public record Perceptron(List<Integer> widths, double slope) {
  /** Returns half the sum of squared differences, over all rows and outputs. */
  public double error(float[] weights, float[][] inputs, float[][] targets) {
    double sum = 0;
    for (int row = 0; row < inputs.length; row++) {
      double[] outputs = predict(weights, inputs[row]);
      for (int i = 0; i < outputs.length; i++) {
        sum += Math.pow(outputs[i] - targets[row][i], 2);
      }
    }
    return sum / 2;
  }

  private double[] predict(float[] weights, float[] input) {
    double[] values = IntStream.range(0, input.length).mapToDouble(i -> input[i]).toArray();
    int next = 0;
    for (int neurons : widths.subList(1, widths.size())) {
      double[] layer = new double[neurons];
      for (int neuron = 0; neuron < neurons; neuron++) {
        double sum = 0;
        for (double value : values) {
          sum += weights[next++] * value;
        }
        layer[neuron] = 2 / (1 + Math.exp(-slope * sum)) - 1;
      }
      values = layer;
    }
    return values;
  }
}
