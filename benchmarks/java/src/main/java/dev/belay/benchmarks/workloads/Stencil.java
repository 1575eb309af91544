package dev.belay.benchmarks.workloads;

import dev.belay.BoundsChecks;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Verify;
import java.util.SplittableRandom;

/** The mean of each of 2^26 floats and its four neighbours. The bytes counted are a read and a write for each. */
public abstract class Stencil extends OwnKernel {
  private static final int SIDE = 1 << 13;

  private Matrix input;
  private Matrix output;

  /** With bounds checks. */
  public static class Checked extends Stencil {
    /** For JMH. */
    public Checked() {
      super(BoundsChecks.REQUIRED);
    }
  }

  /** Without. */
  public static class Unchecked extends Stencil {
    /** For JMH. */
    public Unchecked() {
      super(BoundsChecks.OFF);
    }
  }

  Stencil(BoundsChecks checks) {
    super("stencil", checks, Grid.covering(SIDE, SIDE, 1).withBlock(32, 8, 1));
  }

  @Override
  Object[] prepareArguments(SplittableRandom random) {
    input = uniform(random, SIDE, SIDE);
    output = scope.zeros(ElementType.F32, SIDE, SIDE);
    return new Object[] {input, output, SIDE};
  }

  @Override
  protected void verify() {
    float[] in = input.toFloatArray();
    float[] actual = output.toFloatArray();
    for (int row = 1; row < SIDE - 1; row++) {
      for (int i = row * SIDE + 1; i < (row + 1) * SIDE - 1; i++) {
        double sum = (double) in[i] + in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE];
        Verify.close("output", i, actual[i], sum / 5, 1e-6);
      }
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return 2.0 * Float.BYTES * SIDE * SIDE * LAUNCHES_PER_WAIT;
  }
}
