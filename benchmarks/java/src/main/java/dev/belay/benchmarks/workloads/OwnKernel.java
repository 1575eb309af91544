package dev.belay.benchmarks.workloads;

import dev.belay.BoundsChecks;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Kernel;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** One kernel of {@code own_kernels.cu}, with or without bounds checks. The two differ in nothing else. */
public abstract class OwnKernel extends Workload {
  /** Queuing several hides the cost of the wait. */
  static final int LAUNCHES_PER_WAIT = 16;

  private final String name;
  private final BoundsChecks checks;
  private final Grid grid;
  private Kernel kernel;
  private Object[] arguments;

  OwnKernel(String name, BoundsChecks checks, Grid grid) {
    this.name = name;
    this.checks = checks;
    this.grid = grid;
  }

  /** Makes the data, and returns the kernel's arguments. */
  abstract Object[] prepareArguments(SplittableRandom random);

  @Override
  protected final void prepare(SplittableRandom random) {
    kernel = scope.compile(ModuleSource.resource(OwnKernel.class, "own_kernels.cu").withChecks(checks)).kernel(name);
    Verify.that(checks == BoundsChecks.OFF || kernel.checkedAccesses() > 0, () -> name + " has no checks");
    arguments = prepareArguments(random);
  }

  /** Timed. */
  @Benchmark
  public void launch() {
    for (int i = 0; i < LAUNCHES_PER_WAIT; i++) {
      scope.launch(kernel, grid, arguments);
    }
    scope.await();
  }

  Matrix uniform(SplittableRandom random, int rows, int columns) {
    return scope.uniform(ElementType.F32, rows, columns, -1, 1, random.nextLong());
  }
}
