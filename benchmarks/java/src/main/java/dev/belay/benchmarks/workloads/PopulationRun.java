package dev.belay.benchmarks.workloads;

import dev.belay.Cell;
import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.NetworkShape;
import dev.belay.Population;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * A shared sequence of 1,000 steps through summed-gate networks with 1 to 100 neurons, 32 inputs and 8 outputs: 4,096
 * on a GPU, 64 on the CPU. Each run starts from a state of zeros, and leaves every output on the device.
 */
public class PopulationRun extends Workload {
  private static final int STEPS = 1000;
  private static final int INPUTS = 32;
  private static final int OUTPUTS = 8;
  private static final int CHECKED_NETWORKS = 16;

  private Population population;
  private Matrix inputs;
  private Matrix outputs;

  @Override
  protected void prepare(SplittableRandom random) {
    int size = scope.context().device().isGpu() ? 4096 : 64;
    population = scope.population(Stream.generate(() -> draw(random)).limit(size).toList());
    scope.fillUniform(population, -1, 1, random.nextLong());
    inputs = scope.uniform(ElementType.F32, STEPS, INPUTS, -1, 1, random.nextLong());
    outputs = scope.zeros(ElementType.F32, 0, OUTPUTS);
  }

  /** Timed. */
  @Benchmark
  public void run() {
    outputs.close();
    scope.reset(population);
    outputs = scope.run(population, inputs);
    scope.await();
  }

  @Override
  protected void verify() {
    float[][] sequence = inputs.toFloatRows();
    for (int index : Sample.spreadOver(population.size(), CHECKED_NETWORKS)) {
      Members.verify(scope, population, index, sequence, outputs.sliceRows((long) index * STEPS, STEPS).toFloatRows());
    }
  }

  private static NetworkShape draw(SplittableRandom random) {
    return new NetworkShape(Cell.SUMMED_GATE, 1 + random.nextInt(100), INPUTS, OUTPUTS);
  }
}
