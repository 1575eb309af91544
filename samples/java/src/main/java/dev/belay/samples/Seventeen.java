package dev.belay.samples;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.ShapeException;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.Arrays;
import picocli.CommandLine.Command;

/**
 * A layer of seventeen neurons. An SGEMM call with m and k swapped writes past its output, which can go unnoticed for
 * as long as the layer is small. Here there is no m or k to give, and the equivalent mistake is refused at any size.
 */
@Command(name = "seventeen", description = "Computes a layer of 17 neurons, first wrongly transposed, then correctly.")
public final class Seventeen implements Program {
  private static final int NEURONS = 17;
  private static final int INPUTS = 4;

  @Override
  public boolean run(Device device, Console console) {
    // Column-major, as for cuBLAS: every weight of neuron n is n / 10.
    float[] flatWeights = new float[NEURONS * INPUTS];
    for (int i = 0; i < flatWeights.length; i++) {
      flatWeights[i] = i % NEURONS / 10f;
    }

    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.result("running on %s", context.device());
      Matrix weights = s.matrix(NEURONS, INPUTS, HostArray.of(flatWeights).columnMajor());
      Matrix input = s.column(1f, -1f, 0.5f, 0.5f);
      Matrix bystander = s.column(7f, 7f, 7f);

      try {
        s.matmul(weights.transpose(), input);
        return false;
      } catch (ShapeException e) {
        console.result("refused: %s", e.getMessage());
      }

      Matrix outputs = s.evaluate(s.matmul(weights, input).sigmoid()); // The sigmoid is one launch.
      console.result("the last neuron gives %.4f", outputs.get(NEURONS - 1, 0));
      console.result("the matrix beside it still holds %s", Arrays.toString(bystander.toFloatArray()));
      return true;
    }
  }
}
