package dev.belay.benchmarks.reference;

import dev.belay.NetworkPart;
import java.util.Map;
import java.util.stream.IntStream;

/** The summed-gate cell in double precision. */
public final class SummedGate {
  private SummedGate() {}

  /** Returns the output of one step. The matrices among the parts are column-major. */
  public static double[] step(Map<NetworkPart, float[]> parts, float[] input) {
    return run(parts, new float[][] {input})[0];
  }

  /** The same for a sequence. Inputs and outputs have a row for each step. */
  public static double[][] run(Map<NetworkPart, float[]> parts, float[][] inputs) {
    double[] h = widen(parts.get(NetworkPart.HIDDEN_STATE));
    double[] c = widen(parts.get(NetworkPart.CELL_STATE));
    double[][] outputs = new double[inputs.length][];
    for (int step = 0; step < inputs.length; step++) {
      outputs[step] = advance(parts, h, c, widen(inputs[step]));
    }
    return outputs;
  }

  private static double[] advance(Map<NetworkPart, float[]> parts, double[] h, double[] c, double[] x) {
    double[] out = gate(times(parts.get(NetworkPart.W_OUT), h), times(parts.get(NetworkPart.U_OUT), x));
    double[] in = gate(times(parts.get(NetworkPart.W_IN), h), times(parts.get(NetworkPart.U_IN), x));
    double[] change = gate(times(parts.get(NetworkPart.W_CHANGE), h), times(parts.get(NetworkPart.U_CHANGE), x));
    for (int i = 0; i < h.length; i++) {
      c[i] += in[i] * change[i];
      h[i] = out[i] * sigmoid(c[i]);
    }
    return times(parts.get(NetworkPart.READOUT), h);
  }

  private static double[] gate(double[] recurrent, double[] fed) {
    return IntStream.range(0, fed.length).mapToDouble(i -> sigmoid(recurrent[i]) + sigmoid(fed[i])).toArray();
  }

  private static double[] times(float[] matrix, double[] vector) {
    double[] product = new double[matrix.length / vector.length];
    for (int column = 0; column < vector.length; column++) {
      for (int row = 0; row < product.length; row++) {
        product[row] += matrix[column * product.length + row] * vector[column];
      }
    }
    return product;
  }

  private static double sigmoid(double x) {
    return 1 / (1 + Math.exp(-x));
  }

  private static double[] widen(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }
}
