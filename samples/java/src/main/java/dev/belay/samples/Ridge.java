package dev.belay.samples;

import static dev.belay.ElementType.F32;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Factorization;
import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import picocli.CommandLine.Command;

/** Ridge regression, with the examples and the weights on the device throughout. */
@Command(name = "ridge", description = "Recovers the weights of a noisy linear model.")
public final class Ridge implements Program {
  private static final float[] TRUE_WEIGHTS = {1.5f, -2, 0.5f, 3};
  private static final int EXAMPLES = 5_000;

  /** Returns the w that minimises {@code |features w - targets|^2 + penalty |w|^2}. */
  static Matrix fit(Scope scope, Matrix features, Matrix targets, double penalty) {
    try (Scope s = scope.scope()) {
      Matrix gram = s.identity(features.type(), features.columns());
      s.matmulInto(gram, features.transpose(), features, /* alpha= */ 1, /* beta= */ penalty); // X^T X + penalty I
      Matrix moments = s.matmul(features.transpose(), targets);
      return scope.solve(gram, moments, Factorization.CHOLESKY);
    }
  }

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      Matrix truth = s.column(TRUE_WEIGHTS);
      Matrix features = s.normal(F32, EXAMPLES, TRUE_WEIGHTS.length, /* mean= */ 0, /* deviation= */ 1, /* seed= */ 1);
      Matrix noise = s.normal(F32, EXAMPLES, 1, /* mean= */ 0, /* deviation= */ 0.5, /* seed= */ 2);
      Matrix targets = s.evaluate(s.matmul(features, truth).plus(noise));

      Matrix weights = fit(s, features, targets, /* penalty= */ 1);
      for (float weight : weights.toFloatArray()) {
        console.result("%5.2f", weight);
      }
      double error = s.max(weights.minus(truth).abs()).toDouble();
      console.result("the true weights are within %.2f of these", error);
      return error < 0.05;
    }
  }
}
