package dev.belay;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The architecture of a multi-layer perceptron. It holds no weights: those are flat f32 vectors, which
 * {@link MlpOperations} scores on a data set. Immutable, and compared by value.
 *
 * <pre>{@code
 * Mlp mlp = Mlp.withInputs(9).biasedLayer(6, Activation.tanh()).biasedLayer(2, Activation.linear());
 * }</pre>
 *
 * <p>A vector holds its weights layer by layer, within a layer neuron by neuron, and within a neuron input by input,
 * with the neuron's bias, if the layer has biases, last.
 */
public final class Mlp {
  private record Layer(int neurons, Activation activation, boolean biased) {
    Layer {
      Checks.positive(neurons, "neurons");
      Objects.requireNonNull(activation, "activation");
    }

    Structs.Layer struct() {
      return new Structs.Layer(neurons, activation.code, biased ? Constants.LAYER_BIASED : 0, activation.slope);
    }
  }

  private static final int DESCRIPTION_HEAD = 3;

  /** The ints that {@code Native.mlpLoad} may fill: inputs, precision and a count, and then {@code belay_layer}s. */
  static final int DESCRIPTION_LENGTH = DESCRIPTION_HEAD + 2 * Structs.Layer.WORDS * Constants.MAX_LAYERS;

  final int inputs;
  final int precision;

  /** The {@code belay_layer}s. */
  final long[] words;

  private final List<Layer> layers;

  private Mlp(int inputs, List<Layer> layers, int precision) {
    this.inputs = inputs;
    this.precision = precision;
    this.words = Structs.Layer.pack(layers.stream().map(Layer::struct).toArray(Structs.Layer[]::new));
    this.layers = layers;
  }

  static Mlp described(int[] description) {
    long[] words = new long[description[2] * Structs.Layer.WORDS];
    Arrays.setAll(words, i -> wordAt(description, DESCRIPTION_HEAD + 2 * i));
    List<Layer> layers = new ArrayList<>();
    for (int first = 0; first < words.length; first += Structs.Layer.WORDS) {
      Structs.Layer layer = Structs.Layer.unpack(words, first);
      Activation activation = Activation.of(layer.activation(), layer.slope());
      layers.add(new Layer((int) layer.neurons(), activation, layer.flags() != 0));
    }
    return new Mlp(description[0], List.copyOf(layers), description[1]);
  }

  /** Starts an architecture, which needs at least one layer before it is used. */
  public static Mlp withInputs(int inputs) {
    Checks.positive(inputs, "inputs");
    return new Mlp(inputs, List.of(), Constants.PRECISION_FINE);
  }

  /** Returns a copy with one more layer, which has no biases. The last layer gives the outputs. */
  public Mlp layer(int neurons, Activation activation) {
    return with(new Layer(neurons, activation, false));
  }

  /** As {@link #layer}, with a bias for each neuron. */
  public Mlp biasedLayer(int neurons, Activation activation) {
    return with(new Layer(neurons, activation, true));
  }

  /** Returns a copy whose activations may have an error of up to 1e-3, instead of 2e-6, where that is faster. */
  public Mlp withCoarseActivations() {
    return new Mlp(inputs, layers, Constants.PRECISION_COARSE);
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
    return Native.mlpGetWeightCount(this);
  }

  /**
   * Writes this architecture and one vector of its weights as a safetensors file, for {@link MlpOperations#loadMlp}. An
   * existing file is replaced atomically.
   *
   * @param weights a row or a column
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be written
   */
  public void save(MatrixView weights, Path file) {
    Objects.requireNonNull(weights, "weights");
    byte[] name = FileNames.encode(file);
    MemoryRetry.run(() -> Native.mlpSave(this, weights, name));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Mlp that
        && inputs == that.inputs
        && layers.equals(that.layers)
        && precision == that.precision;
  }

  @Override
  public int hashCode() {
    return Objects.hash(inputs, layers, precision);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(inputs).append(" inputs");
    for (Layer layer : layers) {
      text.append(" -> ").append(layer.neurons).append(layer.biased ? " biased " : " ").append(layer.activation);
    }
    return text.append(precision == Constants.PRECISION_COARSE ? " (coarse)" : "").toString();
  }

  private static long wordAt(int[] ints, int first) {
    return Integer.toUnsignedLong(ints[first]) | (long) ints[first + 1] << Integer.SIZE;
  }

  private Mlp with(Layer layer) {
    List<Layer> more = new ArrayList<>(layers);
    more.add(layer);
    return new Mlp(inputs, List.copyOf(more), precision);
  }
}
