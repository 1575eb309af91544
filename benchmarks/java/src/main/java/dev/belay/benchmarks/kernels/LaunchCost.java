package dev.belay.benchmarks.kernels;

import dev.belay.Context;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Kernel;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Measurement;
import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The host's time for a small checked launch, relative to the same launch unchecked. Every argument is an array that
 * the kernel may write. Its index comes from memory, so no proof can remove the checks.
 */
public final class LaunchCost {
  private static final int LAUNCHES_PER_WAIT = 1000;
  private static final Grid GRID = Grid.of(1, 1);

  private LaunchCost() {}

  /** Returns the measurement for this many arguments. It prints both times. */
  public static Measurement of(int arguments) {
    return settings -> speed(settings, arguments);
  }

  private static double speed(Settings settings, int count) {
    ModuleSource source = ModuleSource.cuda("__global__ void count(float* index%s) { a1[int(*index)] += 1; }"
        .formatted(IntStream.range(1, count).mapToObj(i -> ", float* a" + i).collect(Collectors.joining())));
    try (Context context = Context.open(settings.device())) {
      Scope s = context.scope();
      Object[] arrays = IntStream.range(0, count).mapToObj(i -> s.zeros(ElementType.F32, 1, 1)).toArray();
      Kernel unchecked = s.compile(source.unchecked()).kernel("count");
      Kernel checked = s.compile(source).kernel("count");
      double[][] samples = new double[2][20 * settings.effort().iterations()];
      for (int turn = 0; turn < samples[0].length; turn++) {
        samples[0][turn] = microseconds(s, unchecked, arrays);
        samples[1][turn] = microseconds(s, checked, arrays);
      }
      Verify.close("the count", 0, ((Matrix) arrays[1]).get(0, 0), 2.0 * samples[0].length * LAUNCHES_PER_WAIT, 0);
      System.err.printf("  unchecked %.1f us, checked %.1f us%n", Median.of(samples[0]), Median.of(samples[1]));
      return Median.of(samples[0]) / Median.of(samples[1]);
    }
  }

  private static double microseconds(Scope s, Kernel kernel, Object[] arguments) {
    long start = System.nanoTime();
    for (int i = 0; i < LAUNCHES_PER_WAIT; i++) {
      s.launch(kernel, GRID, arguments);
    }
    s.await();
    return (System.nanoTime() - start) / 1e3 / LAUNCHES_PER_WAIT;
  }
}
