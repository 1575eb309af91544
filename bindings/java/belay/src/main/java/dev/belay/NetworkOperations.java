package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** The part of a {@link Scope} that makes and runs gated networks. */
public sealed interface NetworkOperations permits Scope {
  /** Returns a network whose weights and state are zeros. */
  default Network network(NetworkShape shape) {
    return network(shape, Map.of());
  }

  /** Returns a network with the given parts, uploaded in one transfer. The other parts are zeros. */
  default Network network(NetworkShape shape, Map<NetworkPart, HostArray> parts) {
    requireNonNull(shape, "shape");
    requireNonNull(parts, "parts");
    return new Network(self().own(stream -> Network.create(stream, shape, parts), Native::networkDestroy), shape);
  }

  /** Overwrites one part of a network. */
  default void write(Network target, NetworkPart part, HostArray values) {
    requireNonNull(target, "target");
    requireNonNull(part, "part");
    requireNonNull(values, "values");
    self().run(stream -> Native.networkWrite(stream, target, part.code, values));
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
    self().run(stream -> Native.networkStep(stream, network, source, sink));
  }

  private Scope self() {
    return (Scope) this;
  }
}
