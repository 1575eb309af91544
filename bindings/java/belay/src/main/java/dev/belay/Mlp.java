package dev.belay;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The architecture of a multi-layer perceptron. It holds no weights: those are flat f32 vectors, which {@link
 * MlpOperations} scores on a data set. Immutable, and equal to any of the same architecture.
 *
 * <pre>{@code
 * Mlp mlp = Mlp.withInputs(9).biasedLayer(6, Activation.tanh()).biasedLayer(2, Activation.linear());
 * }</pre>
 *
 * <p>A vector holds its weights layer by layer, within a layer neuron by neuron, and within a neuron input by input,
 * with the neuron's bias, if the layer has biases, last.
 */
public final class Mlp {
  private static final int WORDS_PER_LAYER = 4;

  private record Layer(int neurons, Activation activation, boolean biased) {
    Layer {
      Checks.positive(neurons, "neurons");
      Objects.requireNonNull(activation, "activation");
    }
  }

  private final List<Layer> layers;

  // The glue reads these fields. The words are the members of each belay_layer.
  private final int inputs;
  private final boolean coarse;
  private final long[] words;

  private Mlp(int inputs, List<Layer> layers, boolean coarse) {
    this.inputs = inputs;
    this.layers = layers;
    this.coarse = coarse;
    this.words = new long[WORDS_PER_LAYER * layers.size()];
    int at = 0;
    for (Layer layer : layers) {
      words[at++] = layer.neurons;
      words[at++] = layer.activation.code;
      words[at++] = layer.biased ? 1 : 0;
      words[at++] = Double.doubleToRawLongBits(layer.activation.slope);
    }
  }

  /** Starts an architecture, which needs at least one layer before it is used. */
  public static Mlp withInputs(int inputs) {
    Checks.positive(inputs, "inputs");
    return new Mlp(inputs, List.of(), false);
  }

  /** Returns a copy with one more layer, which has no biases. The last layer gives the outputs. */
  public Mlp layer(int neurons, Activation activation) {
    return with(new Layer(neurons, activation, false));
  }

  /** As {@link #layer}, with a bias for each neuron. */
  public Mlp biasedLayer(int neurons, Activation activation) {
    return with(new Layer(neurons, activation, true));
  }

  /** Returns a copy whose activations may be 1e-3 from their true values, not 2e-6, where that is faster. */
  public Mlp withCoarseActivations() {
    return new Mlp(inputs, layers, true);
  }

  /** Returns the length of an input. */
  public int inputs() {
    return inputs;
  }

  /** Returns the length of an output: the last layer's neurons, or the inputs while there is no layer. */
  public int outputs() {
    return layers.isEmpty() ? inputs : layers.get(layers.size() - 1).neurons;
  }

  /** Returns the length of a vector of weights, biases included. */
  public long weightCount() {
    if (layers.isEmpty()) {
      return 0;
    }
    NativeLibrary.load();
    return Native.mlpWeightCount(this);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Mlp that && inputs == that.inputs && layers.equals(that.layers) && coarse == that.coarse;
  }

  @Override
  public int hashCode() {
    return Objects.hash(inputs, layers, coarse);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(inputs).append(" inputs");
    for (Layer layer : layers) {
      text.append(" -> ").append(layer.neurons).append(layer.biased ? " biased " : " ").append(layer.activation);
    }
    return text.append(coarse ? " (coarse)" : "").toString();
  }

  private Mlp with(Layer layer) {
    List<Layer> more = new ArrayList<>(layers);
    more.add(layer);
    return new Mlp(inputs, List.copyOf(more), coarse);
  }
}
