package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** {@code 2 / (1 + 1 / exp(x)) - 1} over 2^28 floats on a GPU, or 2^24 on the CPU, in bytes read plus written. */
public class FusedExpression extends Workload {
  /** Queuing several hides the cost of the wait. */
  private static final int PASSES_PER_WAIT = 8;

  /** Checking every row would take longer than the measurement. */
  private static final int CHECKED_ROWS = 64;

  private static final double TOLERANCE = 1e-6;

  private Matrix input;
  private Matrix output;

  @Override
  protected void prepare(SplittableRandom random) {
    long size = sizeOn(scope.context().device());
    input = scope.uniform(ElementType.F32, size, size, -1, 1, random.nextLong());
    output = scope.zeros(ElementType.F32, size, size);
  }

  /** Timed. */
  @Benchmark
  public void evaluate() {
    for (int i = 0; i < PASSES_PER_WAIT; i++) {
      scope.assign(output, Expr.of(2).dividedBy(Expr.of(1).dividedBy(input.exp()).plus(1)).minus(1));
    }
    scope.await();
  }

  @Override
  protected void verify() {
    for (int sample = 0; sample < CHECKED_ROWS; sample++) {
      long row = sample * (input.rows() - 1) / (CHECKED_ROWS - 1);
      float[] x = input.sliceRows(row, 1).toFloatArray();
      float[] actual = output.sliceRows(row, 1).toFloatArray();
      String what = "row " + row;
      for (int i = 0; i < x.length; i++) {
        Verify.close(what, i, actual[i], 2 / (1 + 1 / Math.exp(x[i])) - 1, TOLERANCE);
      }
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return PASSES_PER_WAIT * 2.0 * Float.BYTES * sizeOn(device) * sizeOn(device);
  }

  private static long sizeOn(Device device) {
    return device.isGpu() ? 1 << 14 : 1 << 12;
  }
}
