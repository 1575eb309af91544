package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Products;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** The product of two square matrices on the device, into a third: 4096 on a GPU, 2048 on the CPU. */
public abstract class Matmul extends Workload {
  /** As in the baseline. Queuing several hides the cost of the wait. */
  private static final int GPU_PRODUCTS_PER_WAIT = 8;

  int size;
  double[] leftValues;
  double[] rightValues;
  Matrix product;

  private int productsPerWait;
  private Matrix left;
  private Matrix right;

  /** In f32. */
  public static class Floats extends Matmul {
    @Override
    HostArray inElementType(double[] values) {
      float[] narrowed = new float[values.length];
      for (int i = 0; i < values.length; i++) {
        narrowed[i] = (float) values[i];
      }
      return HostArray.of(narrowed);
    }

    @Override
    protected void verify() {
      float[] actual = product.toFloatArray();
      Products.verify(size, leftValues, rightValues, i -> actual[i], Math.ulp(1f));
    }
  }

  /** In f64. */
  public static class Doubles extends Matmul {
    @Override
    HostArray inElementType(double[] values) {
      return HostArray.of(values);
    }

    @Override
    protected void verify() {
      double[] actual = product.toDoubleArray();
      Products.verify(size, leftValues, rightValues, i -> actual[i], Math.ulp(1d));
    }
  }

  abstract HostArray inElementType(double[] values);

  @Override
  protected void prepare(SplittableRandom random) {
    size = sizeOn(scope.context().device());
    productsPerWait = productsPerWaitOn(scope.context().device());
    leftValues = RandomData.doubles(random, size * size);
    rightValues = RandomData.doubles(random, size * size);
    left = scope.matrix(size, size, inElementType(leftValues));
    right = scope.matrix(size, size, inElementType(rightValues));
    product = scope.zeros(left.type(), size, size);
  }

  /** Timed. */
  @Benchmark
  public void multiply() {
    for (int i = 0; i < productsPerWait; i++) {
      scope.matmulInto(product, left, right);
    }
    scope.await();
  }

  @Override
  protected double workPerCall(Device device) {
    return productsPerWaitOn(device) * 2 * Math.pow(sizeOn(device), 3);
  }

  private static int sizeOn(Device device) {
    return device.isGpu() ? 4096 : 2048;
  }

  private static int productsPerWaitOn(Device device) {
    return device.isGpu() ? GPU_PRODUCTS_PER_WAIT : 1;
  }
}
