package dev.belay.benchmarks.workloads;

import dev.belay.Cell;
import dev.belay.HostArray;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.reference.PlainNetwork;
import dev.belay.reference.PlainShape;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A summed-gate network in column-major Java arrays, with one input and the output that its first step must give. */
record HostNetwork(NetworkShape shape, Map<NetworkPart, HostArray> parts, float[] input, double[] firstOutput) {
  /** Far above float's rounding over 800 inputs and 100 neurons, and far below the effect of one wrong gate. */
  private static final double TOLERANCE = 1e-3;

  static HostNetwork random(SplittableRandom random, int neurons, int inputs, int outputs) {
    Map<NetworkPart, float[]> values = new EnumMap<>(NetworkPart.class);
    values.put(NetworkPart.HIDDEN_STATE, RandomData.floats(random, neurons));
    values.put(NetworkPart.CELL_STATE, RandomData.floats(random, neurons));
    values.put(NetworkPart.READOUT, RandomData.floats(random, outputs * neurons));
    for (NetworkPart part : List.of(NetworkPart.W_OUT, NetworkPart.W_IN, NetworkPart.W_CHANGE)) {
      values.put(part, RandomData.floats(random, neurons * neurons));
    }
    for (NetworkPart part : List.of(NetworkPart.U_OUT, NetworkPart.U_IN, NetworkPart.U_CHANGE)) {
      values.put(part, RandomData.floats(random, neurons * inputs));
    }
    Map<NetworkPart, HostArray> parts = new EnumMap<>(NetworkPart.class);
    values.forEach((part, array) -> parts.put(part, HostArray.of(array).columnMajor()));
    float[] input = RandomData.floats(random, inputs);
    NetworkShape shape = new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs);
    PlainShape sizes = new PlainShape(shape.cell().name(), neurons, inputs, outputs);
    PlainNetwork plain = PlainNetwork.ofColumnMajor(sizes, name -> values.get(NetworkPart.valueOf(name)));
    return new HostNetwork(shape, parts, input, plain.step(input));
  }

  void verifyFirstOutput(float[] output) {
    for (int i = 0; i < firstOutput.length; i++) {
      Verify.close("output", i, output[i], firstOutput[i], TOLERANCE);
    }
  }
}
