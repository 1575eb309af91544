package dev.belay.samples;

import static dev.belay.ElementType.F32;

import dev.belay.Cell;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Expr;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;

/**
 * A recurrent cell written with plain matrix calls, compared with the same cell built in.
 *
 * <p>With JCuda this takes seven SGEMM calls, each with three extents and three leading dimensions, and four launches
 * for every sigmoid. Here each matrix is given its shape once, and each expression is one launch.
 */
@Command(name = "gated-cell", description = "Steps a gated cell written as matrix calls, and the built-in one.")
public final class GatedCell implements Program {
  private static final int NEURONS = 17;
  private static final int INPUTS = 80;
  private static final int OUTPUTS = 3;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<NetworkPart, HostArray> onHost = new EnumMap<>(NetworkPart.class);
  private final Map<NetworkPart, Matrix> weights = new EnumMap<>(NetworkPart.class);

  /** Advances the hidden state h and the cell state c, and returns the output. */
  private float[] step(Scope scope, Matrix h, Matrix c, float[] input) {
    try (Scope s = scope.scope()) { // It frees this step's temporaries.
      Matrix x = s.column(input);
      Expr out = gate(s, NetworkPart.W_OUT, h, NetworkPart.U_OUT, x);
      Expr in = gate(s, NetworkPart.W_IN, h, NetworkPart.U_IN, x);
      Expr change = gate(s, NetworkPart.W_CHANGE, h, NetworkPart.U_CHANGE, x);
      s.assign(c, c.plus(in.times(change)));
      s.assign(h, out.times(c.sigmoid()));
      return s.matmul(weights.get(NetworkPart.READOUT), h).toFloatArray();
    }
  }

  /**
   * Returns {@code sigmoid(W h) + sigmoid(U x)}. The products run now; the rest is fused into the expression that uses
   * it.
   */
  private Expr gate(Scope s, NetworkPart w, Matrix h, NetworkPart u, Matrix x) {
    return s.matmul(weights.get(w), h).sigmoid().plus(s.matmul(weights.get(u), x).sigmoid());
  }

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      randomize(s, NEURONS, NEURONS, NetworkPart.W_OUT, NetworkPart.W_IN, NetworkPart.W_CHANGE);
      randomize(s, NEURONS, INPUTS, NetworkPart.U_OUT, NetworkPart.U_IN, NetworkPart.U_CHANGE);
      randomize(s, OUTPUTS, NEURONS, NetworkPart.READOUT);
      Matrix h = s.zeros(F32, NEURONS, 1);
      Matrix c = s.zeros(F32, NEURONS, 1);

      // The built-in cell takes the same arrays, and a step of it is a single launch.
      Network builtIn = s.network(new NetworkShape(Cell.SUMMED_GATE, NEURONS, INPUTS, OUTPUTS), onHost);

      double difference = 0;
      for (int time = 1; time <= 5; time++) {
        float[] input = uniform(INPUTS);
        float[] own = step(s, h, c, input);
        float[] theirs = s.step(builtIn, input);
        console.result("step %d, first output: %7.4f from matrix calls, %7.4f built in", time, own[0], theirs[0]);
        for (int i = 0; i < OUTPUTS; i++) {
          difference = Math.max(difference, Math.abs(own[i] - theirs[i]));
        }
      }
      console.result("all outputs are within %.0e of each other", difference);
      return difference < 1e-4;
    }
  }

  /** Gives the parts random weights. Flat column-major arrays, as cuBLAS uses, need no conversion. */
  private void randomize(Scope s, int rows, int columns, NetworkPart... parts) {
    for (NetworkPart part : parts) {
      onHost.put(part, HostArray.of(uniform(rows * columns)).columnMajor());
      weights.put(part, s.matrix(rows, columns, onHost.get(part)));
    }
  }

  private float[] uniform(int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    return values;
  }
}
