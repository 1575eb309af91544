package dev.belay.benchmarks.workloads;

import dev.belay.BoundsChecks;
import dev.belay.Device;
import dev.belay.Grid;
import dev.belay.Matrix;
import dev.belay.benchmarks.checks.Verify;
import java.util.SplittableRandom;

/** y = a x + y on 2^26 floats. The bytes counted are two reads and a write for each. */
public abstract class Saxpy extends OwnKernel {
  private static final int COUNT = 1 << 26;
  private static final int THREADS = 256;
  private static final float FACTOR = 0.25f;

  private Matrix x;
  private Matrix y;

  /** With bounds checks. */
  public static class Checked extends Saxpy {
    /** For JMH. */
    public Checked() {
      super(BoundsChecks.REQUIRED);
    }
  }

  /** Without. */
  public static class Unchecked extends Saxpy {
    /** For JMH. */
    public Unchecked() {
      super(BoundsChecks.OFF);
    }
  }

  Saxpy(BoundsChecks checks) {
    super("saxpy", checks, Grid.of(COUNT / THREADS, THREADS));
  }

  @Override
  Object[] prepareArguments(SplittableRandom random) {
    x = uniform(random, COUNT, 1);
    y = uniform(random, COUNT, 1);
    return new Object[] {FACTOR, x, y, COUNT};
  }

  /** The timed calls have each added to y, so one more is made from a known start. */
  @Override
  protected void verify() {
    scope.fill(y, 1);
    launch();
    float[] input = x.toFloatArray();
    float[] actual = y.toFloatArray();
    for (int i = 0; i < COUNT; i++) {
      Verify.close("y", i, actual[i], 1 + (double) LAUNCHES_PER_WAIT * FACTOR * input[i], 1e-5);
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return 3.0 * Float.BYTES * COUNT * LAUNCHES_PER_WAIT;
  }
}
