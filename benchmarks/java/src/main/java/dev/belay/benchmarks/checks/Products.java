package dev.belay.benchmarks.checks;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/** Checks a product of square, row-major matrices whose elements are uniform in [-1, 1]. */
public final class Products {
  private Products() {}

  /**
   * Freivalds' check, that C v equals A (B v) for a random v. It covers every element in quadratic time.
   *
   * <p>An element's rounding error grows as n, and a random sum of a row of them as n^1.5. At n = 4096, the tolerance
   * {@code 4 * epsilon * n^1.5} allows any order of summation, but rejects a product computed in TF32.
   */
  public static void verify(int size, double[] left, double[] right, IntToDoubleFunction product, double epsilon) {
    double[] probe = new SplittableRandom(size).doubles(size, -1, 1).toArray();
    double[] expected = times(i -> left[i], times(i -> right[i], probe));
    double[] actual = times(product, probe);
    double tolerance = 4 * epsilon * Math.pow(size, 1.5);
    for (int row = 0; row < size; row++) {
      Verify.close("product x probe", row, actual[row], expected[row], tolerance);
    }
  }

  private static double[] times(IntToDoubleFunction matrix, double[] vector) {
    double[] product = new double[vector.length];
    for (int row = 0; row < vector.length; row++) {
      for (int column = 0; column < vector.length; column++) {
        product[row] += matrix.applyAsDouble(row * vector.length + column) * vector[column];
      }
    }
    return product;
  }
}
