package dev.belay.benchmarks.workloads;

import dev.belay.HostArray;
import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.Population;
import dev.belay.Scope;
import dev.belay.benchmarks.reference.SummedGate;
import dev.belay.benchmarks.reference.Verify;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Checks one summed-gate network of a population against the reference. */
final class Members {
  /** Far above float's rounding, and far below the effect of one wrong gate. */
  private static final double TOLERANCE = 2e-3;

  private static final Set<NetworkPart> WEIGHTS =
      EnumSet.of(
          NetworkPart.W_OUT,
          NetworkPart.U_OUT,
          NetworkPart.W_IN,
          NetworkPart.U_IN,
          NetworkPart.W_CHANGE,
          NetworkPart.U_CHANGE,
          NetworkPart.READOUT);

  private Members() {}

  /**
   * Throws unless the network gives these outputs from a state of zeros. Inputs and outputs have a row for each step,
   * as wide as the population's.
   */
  static void verify(Scope scope, Population population, int index, float[][] inputs, float[][] outputs) {
    int width = population.shape(index).inputs();
    float[][] ownInputs = Arrays.stream(inputs).map(row -> Arrays.copyOf(row, width)).toArray(float[][]::new);
    double[][] expected = SummedGate.run(partsAtRest(scope, population, index), ownInputs);
    for (int step = 0; step < expected.length; step++) {
      double[] padded = Arrays.copyOf(expected[step], population.outputs());
      String what = "at step " + step + ", network " + index + "'s output";
      for (int i = 0; i < padded.length; i++) {
        Verify.close(what, i, outputs[step][i], padded[i], TOLERANCE);
      }
    }
  }

  private static Map<NetworkPart, float[]> partsAtRest(Scope scope, Population population, int index) {
    Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);
    try (Network member = scope.member(population, index)) {
      for (NetworkPart part : WEIGHTS) {
        float[] values = new float[member.toFloatArray(part).length];
        member.read(part, HostArray.of(values).columnMajor());
        parts.put(part, values);
      }
      parts.put(NetworkPart.HIDDEN_STATE, new float[member.shape().neurons()]);
      parts.put(NetworkPart.CELL_STATE, new float[member.shape().neurons()]);
    }
    return parts;
  }
}
