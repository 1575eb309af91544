package dev.belay.reference;

import java.nio.FloatBuffer;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** A multi-layer perceptron. Its weights lie layer by layer and neuron by neuron, a bias after its neuron's others. */
public record PlainPerceptron(List<Layer> layers) {
  public record Layer(int neurons, boolean biased, DoubleUnaryOperator activation) {}

  public PlainPerceptron(Layer... layers) {
    this(List.of(layers));
  }

  /** Returns the activation {@code 2 / (1 + exp(-slope * x)) - 1}. */
  public static DoubleUnaryOperator bipolarSigmoid(double slope) {
    return x -> 2 * Plain.logistic(slope * x) - 1;
  }

  public double[] predict(float[] weights, float[] input) {
    FloatBuffer unread = FloatBuffer.wrap(weights);
    double[] values = Plain.widen(input);
    for (Layer layer : layers) {
      double[] outputs = new double[layer.neurons()];
      for (int neuron = 0; neuron < outputs.length; neuron++) {
        double sum = 0;
        for (double value : values) {
          sum += unread.get() * value;
        }
        outputs[neuron] = layer.activation().applyAsDouble(layer.biased() ? sum + unread.get() : sum);
      }
      values = outputs;
    }
    return values;
  }

  /** Returns the sum of squared differences from the targets, over all rows and outputs. */
  public double sumOfSquares(float[] weights, float[][] inputs, float[][] targets) {
    return Plain.sumOfSquares(input -> predict(weights, input), inputs, targets);
  }
}
