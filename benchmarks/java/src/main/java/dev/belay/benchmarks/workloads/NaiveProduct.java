package dev.belay.benchmarks.workloads;

import dev.belay.BoundsChecks;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Products;
import java.util.SplittableRandom;

/** A product with a thread for each element. It does little but load, which makes it the worst case for the checks. */
public abstract class NaiveProduct extends OwnKernel {
  private static final int SIZE = 1024;

  private Matrix left;
  private Matrix right;
  private Matrix product;

  /** With bounds checks. */
  public static class Checked extends NaiveProduct {
    /** For JMH. */
    public Checked() {
      super(BoundsChecks.REQUIRED);
    }
  }

  /** Without. */
  public static class Unchecked extends NaiveProduct {
    /** For JMH. */
    public Unchecked() {
      super(BoundsChecks.OFF);
    }
  }

  NaiveProduct(BoundsChecks checks) {
    super("naive_product", checks, Grid.covering(SIZE, SIZE, 1).withBlock(16, 16, 1));
  }

  @Override
  Object[] prepareArguments(SplittableRandom random) {
    left = uniform(random, SIZE, SIZE);
    right = uniform(random, SIZE, SIZE);
    product = scope.zeros(ElementType.F32, SIZE, SIZE);
    return new Object[] {left, right, product, SIZE};
  }

  @Override
  protected void verify() {
    double[] actual = widened(product);
    Products.verify(SIZE, widened(left), widened(right), i -> actual[i], Math.ulp(1f));
  }

  @Override
  protected double workPerCall(Device device) {
    return 2 * Math.pow(SIZE, 3) * LAUNCHES_PER_WAIT;
  }

  private double[] widened(Matrix matrix) {
    return scope.evaluate(matrix.cast(ElementType.F64)).toDoubleArray();
  }
}
