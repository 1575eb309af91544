package dev.belay;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** The part of a {@link Scope} that makes and runs gated networks. */
public sealed interface NetworkOperations permits Scope {
  /** Returns a network whose weights and state are zeros. */
  default Network network(NetworkShape shape) {
    return network(shape, Map.of());
  }

  /** Returns a network with the given parts, uploaded in one transfer. The other parts are zeros. */
  default Network network(NetworkShape shape, Map<NetworkPart, HostArray> parts) {
    Structs.NetworkShape struct = requireNonNull(shape, "shape").struct();
    PackedParts packed = new PackedParts(requireNonNull(parts, "parts"));
    return own(stream -> Native.networkCreate(stream, struct, packed));
  }

  /**
   * Loads a file that {@link Network#save} wrote, on this or any other device.
   *
   * <p>Also takes the safetensors file of a PyTorch model that is one LSTM or GRU layer followed by one {@code Linear},
   * under any module names, in F16, BF16, F32 or F64. Biases and state that it lacks are zeros.
   *
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be read
   * @throws FileFormatException if it is truncated, damaged, inconsistent, of another kind or of a newer version, or
   *     holds a model that Belay does not support
   */
  default Network loadNetwork(Path file) {
    byte[] name = FileNames.encode(file);
    return own(stream -> Native.networkLoad(stream, name));
  }

  /**
   * Returns a copy, state included, with one mutation applied. The seed determines its random numbers. The parent is
   * unchanged.
   */
  default Network mutate(Network parent, Mutation mutation, long seed) {
    requireNonNull(parent, "parent");
    requireNonNull(mutation, "mutation");
    return own(stream -> Native.networkMutate(stream, parent, mutation.struct, seed));
  }

  /** Overwrites one part of a network. */
  default void write(Network target, NetworkPart part, HostArray values) {
    requireNonNull(target, "target");
    requireNonNull(part, "part");
    requireNonNull(values, "values");
    self().run(stream -> Native.networkWrite(stream, target, part.code, values));
  }

  /** Sets a network's state to zeros. */
  default void reset(Network network) {
    requireNonNull(network, "network");
    self().run(stream -> Native.networkReset(stream, network));
  }

  /** Advances a network's state by one step, in one launch, and returns its output. */
  default float[] step(Network network, float[] input) {
    float[] output = new float[requireNonNull(network, "network").shape().outputs()];
    stepInto(output, network, input);
    return output;
  }

  /** As {@link #step}, into an existing array with one element for each output. */
  default void stepInto(float[] output, Network network, float[] input) {
    requireNonNull(network, "network");
    HostArray source = HostArray.of(requireNonNull(input, "input"));
    HostArray sink = HostArray.of(requireNonNull(output, "output"));
    self().run(stream -> Native.networkStepInto(stream, sink, network, source));
  }

  /**
   * Advances a network's state by a step for each row of an f32 matrix, in one launch, and returns a row of outputs for
   * each.
   */
  default Matrix run(Network network, MatrixView inputs) {
    requireNonNull(network, "network");
    requireNonNull(inputs, "inputs");
    return self().ownMatrix(stream -> Native.networkRun(stream, network, inputs));
  }

  private Network own(Function<DeviceStream, Long> create) {
    return new Network(self().own(create, Native::networkDestroy));
  }

  private Scope self() {
    return (Scope) this;
  }
}
