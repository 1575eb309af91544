package dev.belay;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainNetwork;
import dev.belay.reference.PlainShape;
import java.nio.FloatBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random row-major weights and state to upload, and the reference network that starts from them. */
final class RandomNetwork {
  final NetworkShape shape;

  /** Each part that the cell has, as it was at the start, but for {@link NetworkPart#WEIGHTS}. */
  final Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);

  final PlainNetwork reference;

  private final PlainShape sizes;

  RandomNetwork(Random random, int neurons, int inputs, int outputs) {
    this(random, new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs));
  }

  RandomNetwork(Random random, NetworkShape shape) {
    this.shape = shape;
    sizes = new PlainShape(shape.cell().name(), shape.neurons(), shape.inputs(), shape.outputs());
    for (List<String> names : List.of(sizes.weightParts(), sizes.stateParts())) {
      names.forEach(name -> parts.put(NetworkPart.valueOf(name), Plain.uniform(random, sizes.size(name))));
    }
    reference = PlainNetwork.ofRowMajor(sizes, this::part);
  }

  int rows(NetworkPart part) {
    return sizes.rows(part.name());
  }

  /** Returns what {@link NetworkPart#WEIGHTS} should hold. */
  float[] weights() {
    FloatBuffer all = FloatBuffer.allocate(sizes.weightParts().stream().mapToInt(sizes::size).sum());
    sizes.weightParts().forEach(name -> all.put(part(name)));
    return all.array();
  }

  Network upload(Scope scope) {
    Map<NetworkPart, HostArray> arrays = new EnumMap<>(NetworkPart.class);
    parts.forEach((part, values) -> arrays.put(part, HostArray.of(values)));
    return scope.network(shape, arrays);
  }

  /** Steps the reference, and returns its output. */
  double[] step(float[] input) {
    return reference.step(input);
  }

  private float[] part(String name) {
    return parts.get(NetworkPart.valueOf(name));
  }
}
