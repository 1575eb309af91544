package dev.belay.samples;

import static dev.belay.ElementType.F32;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import picocli.CommandLine.Command;

/** Principal component analysis, with the points and their axes on the device throughout. */
@Command(name = "pca", description = "Finds the plane that a cloud of points lies near.")
public final class Pca implements Program {
  private static final float[][] PLANE = {{2, 4, 0, 4}, {2, -1, 2, 0}};
  private static final int POINTS = 50_000;

  /** Returns each point's coordinates along the k axes of greatest variance, the greatest first. */
  static Matrix project(Scope scope, Matrix points, int k) {
    try (Scope s = scope.scope()) {
      Matrix centred = s.evaluate(points.minus(s.mean(points, Per.COLUMN)));
      Matrix scatter = s.matmul(centred.transpose(), centred);
      Matrix negated = s.evaluate(scatter.times(-1)); // Eigenvalues come in ascending order; this reverses it.
      MatrixView axes = s.eigenSymmetric(negated).vectors().sliceColumns(0, k);
      return scope.matmul(centred, axes);
    }
  }

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      Matrix coordinates = s.normal(F32, POINTS, PLANE.length, /* mean= */ 0, /* deviation= */ 1, /* seed= */ 1);
      Matrix flat = s.matmul(coordinates, s.matrix(PLANE));
      Matrix noise = s.normal(F32, POINTS, flat.columns(), /* mean= */ 10, /* deviation= */ 0.1, /* seed= */ 2);
      Matrix points = s.evaluate(flat.plus(noise));

      Matrix variances = s.variance(project(s, points, PLANE.length), Per.COLUMN);
      for (float variance : variances.toFloatArray()) {
        console.result("standard deviation along an axis: %.1f", Math.sqrt(variance));
      }
      double kept = s.sum(variances).toDouble() / s.sum(s.variance(points, Per.COLUMN)).toDouble();
      console.result("these keep %.2f%% of the variance", 100 * kept);
      return kept > 0.999;
    }
  }
}
