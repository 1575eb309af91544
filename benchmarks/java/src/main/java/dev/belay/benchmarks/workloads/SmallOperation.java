package dev.belay.benchmarks.workloads;

import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** The cost of a call: the sum of two 16 x 16 matrices into a third, with the expression built anew each time. */
public class SmallOperation extends Workload {
  private static final int SIZE = 16;

  /** As in the baseline. */
  private static final int OPERATIONS_PER_WAIT = 1000;

  private float[] leftValues;
  private float[] rightValues;
  private Matrix left;
  private Matrix right;
  private Matrix sum;

  @Override
  protected void prepare(SplittableRandom random) {
    leftValues = RandomData.floats(random, SIZE * SIZE);
    rightValues = RandomData.floats(random, SIZE * SIZE);
    left = scope.matrix(SIZE, SIZE, leftValues);
    right = scope.matrix(SIZE, SIZE, rightValues);
    sum = scope.zeros(ElementType.F32, SIZE, SIZE);
  }

  /** Timed. */
  @Benchmark
  public void add() {
    for (int i = 0; i < OPERATIONS_PER_WAIT; i++) {
      scope.assign(sum, left.plus(right));
    }
    scope.await();
  }

  @Override
  protected void verify() {
    float[] actual = sum.toFloatArray();
    for (int i = 0; i < actual.length; i++) {
      Verify.close("sum", i, actual[i], leftValues[i] + rightValues[i], 0);
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return OPERATIONS_PER_WAIT;
  }
}
