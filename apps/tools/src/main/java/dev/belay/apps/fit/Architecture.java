package dev.belay.apps.fit;

import static dev.belay.ElementType.F32;
import static java.util.stream.Collectors.joining;

import dev.belay.Activation;
import dev.belay.Matrix;
import dev.belay.Mlp;
import dev.belay.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * A perceptron with biases, tanh in its hidden layers and a linear last one.
 *
 * @param sizes the inputs, then the neurons of each layer
 */
record Architecture(List<Integer> sizes) {
  static Architecture of(int inputs, List<Integer> hidden, int outputs) {
    return new Architecture(Stream.of(List.of(inputs), hidden, List.of(outputs)).flatMap(List::stream).toList());
  }

  Mlp toMlp() {
    Mlp mlp = Mlp.withInputs(sizes.get(0));
    for (int layer = 1; layer < sizes.size(); layer++) {
      mlp = mlp.biasedLayer(sizes.get(layer), layer + 1 < sizes.size() ? Activation.tanh() : Activation.linear());
    }
    return mlp;
  }

  /** Returns a row of weights, smaller where a neuron has more inputs, so that none starts saturated. */
  Matrix randomWeights(Scope scope, long seed) {
    Matrix weights = scope.zeros(F32, 1, toMlp().weightCount());
    long first = 0;
    for (int layer = 1; layer < sizes.size(); layer++) {
      long perNeuron = sizes.get(layer - 1) + 1L;
      long count = perNeuron * sizes.get(layer);
      double bound = 1 / Math.sqrt(perNeuron);
      scope.fillUniform(weights.sliceColumns(first, count), -bound, bound, seed + layer);
      first += count;
    }
    return weights;
  }

  @Override
  public String toString() {
    return sizes.stream().map(String::valueOf).collect(joining("-"));
  }
}
