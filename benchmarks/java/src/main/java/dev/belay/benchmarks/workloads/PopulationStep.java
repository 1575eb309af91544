package dev.belay.benchmarks.workloads;

import dev.belay.Cell;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.NetworkShape;
import dev.belay.Population;
import dev.belay.benchmarks.harness.Workload;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * One step of summed-gate networks with 1 to 100 neurons, 1 to 800 inputs and 1 to 30 outputs: 4,096 on a GPU, 256 on
 * the CPU. Each has an input of its own; inputs and outputs stay on the device.
 */
public abstract class PopulationStep extends Workload {
  /** As in the baseline. Queuing several hides the cost of the wait. */
  private static final int STEPS_PER_WAIT = 8;

  private static final int CHECKED_NETWORKS = 32;

  private Population population;
  private Matrix inputs;
  private Matrix outputs;

  /** Counts steps. */
  public static class Steps extends PopulationStep {
    @Override
    protected double workPerCall(Device device) {
      return STEPS_PER_WAIT;
    }
  }

  /** Counts the bytes of the weights, each of which a step must read. */
  public static class Bytes extends PopulationStep {
    @Override
    protected double workPerCall(Device device) {
      double weights = shapes(seededRandom(), device).stream().mapToLong(NetworkShape::weightCount).sum();
      return STEPS_PER_WAIT * weights * Float.BYTES;
    }
  }

  @Override
  protected void prepare(SplittableRandom random) {
    population = scope.population(shapes(random, scope.context().device()));
    scope.fillUniform(population, -1, 1, random.nextLong());
    inputs = scope.uniform(ElementType.F32, population.size(), population.inputs(), -1, 1, random.nextLong());
    outputs = scope.zeros(ElementType.F32, population.size(), population.outputs());
  }

  /** Timed. */
  @Benchmark
  public void step() {
    for (int i = 0; i < STEPS_PER_WAIT; i++) {
      scope.stepInto(outputs, population, inputs);
    }
    scope.await();
  }

  /**
   * The cell state only grows, and by now its sigmoid hides two of the gates; so the check starts afresh. It takes two
   * steps, since the first leaves the recurrent weights unused.
   */
  @Override
  protected void verify() {
    scope.reset(population);
    scope.stepInto(outputs, population, inputs);
    float[][] first = outputs.toFloatRows();
    scope.stepInto(outputs, population, inputs);
    float[][] second = outputs.toFloatRows();
    for (int index : Sample.spreadOver(population.size(), CHECKED_NETWORKS)) {
      float[] input = inputs.sliceRows(index, 1).toFloatArray();
      float[][] actual = {first[index], second[index]};
      Members.verify(scope, population, index, new float[][] {input, input}, actual);
    }
  }

  private static List<NetworkShape> shapes(SplittableRandom random, Device device) {
    return Stream.generate(() -> draw(random)).limit(device.isGpu() ? 4096 : 256).toList();
  }

  private static NetworkShape draw(SplittableRandom random) {
    return new NetworkShape(Cell.SUMMED_GATE, 1 + random.nextInt(100), 1 + random.nextInt(800), 1 + random.nextInt(30));
  }
}
