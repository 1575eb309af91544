package dev.belay.samples;

import static dev.belay.ElementType.F32;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.VectorMetric;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import picocli.CommandLine.Command;

/** Lloyd's algorithm, with the points, their clusters and the centres on the device throughout. */
@Command(name = "k-means", description = "Finds the centres of three clouds of points.")
public final class KMeans implements Program {
  private static final float[][] TRUE_CENTRES = {{-4, 1}, {0, -3}, {5, 2}};
  private static final int POINTS = 9_000;

  /** Returns k centres, which start as k random points. A centre that loses all its points stays where it is. */
  static Matrix cluster(Scope scope, Matrix points, int k, int rounds, long seed) {
    Matrix centres = scope.gatherRows(points, scope.permutation(points.rows(), seed).sliceRows(0, k));
    for (int round = 0; round < rounds; round++) {
      try (Scope s = scope.scope()) {
        Matrix nearest = s.nearestRows(points, centres, VectorMetric.EUCLIDEAN, 1).indices();
        Matrix sums = s.zeros(F32, k, points.columns());
        s.scatterAddRows(sums, nearest, points);
        Expr sizes = s.histogram(nearest, k, 0, k).cast(F32); // the number of points in each cluster
        s.assign(centres, sizes.select(sums.dividedBy(sizes), centres)); // the mean, where the size is not 0
      }
    }
    return centres;
  }

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      int k = TRUE_CENTRES.length;
      Matrix clouds = s.evaluate(s.range(POINTS).floorMod(k));
      Matrix noise = s.normal(F32, POINTS, 2, /* mean= */ 0, /* deviation= */ 1, /* seed= */ 1);
      Matrix points = s.evaluate(s.gatherRows(s.matrix(TRUE_CENTRES), clouds).plus(noise));

      Matrix centres = cluster(s, points, k, /* rounds= */ 10, /* seed= */ 2);
      Matrix leftToRight = s.gatherRows(centres, s.argSort(centres.sliceColumns(0, 1)));
      for (float[] centre : leftToRight.toFloatRows()) {
        console.result("%5.2f %5.2f", centre[0], centre[1]);
      }
      double error = s.max(leftToRight.minus(s.matrix(TRUE_CENTRES)).abs()).toDouble();
      console.result("the true centres are within %.2f of these", error);
      return error < 0.1;
    }
  }
}
