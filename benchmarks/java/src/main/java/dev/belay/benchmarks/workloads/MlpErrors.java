package dev.belay.benchmarks.workloads;

import dev.belay.Activation;
import dev.belay.Device;
import dev.belay.ElementType;
import dev.belay.Loss;
import dev.belay.Matrix;
import dev.belay.Mlp;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Workload;
import dev.belay.reference.PlainPerceptron;
import dev.belay.reference.PlainPerceptron.Layer;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The error of a 2-6-12-3 perceptron over 10,000 rows, for each of many weight vectors: 4,096 on a GPU, 256 on the CPU.
 * Weights, rows and errors stay on the device.
 */
public abstract class MlpErrors extends Workload {
  private static final int INPUTS = 2;
  private static final List<Integer> LAYERS = List.of(6, 12, 3);
  private static final double SLOPE = 0.6;
  private static final PlainPerceptron REFERENCE =
      new PlainPerceptron(
          LAYERS.stream().map(neurons -> new Layer(neurons, false, PlainPerceptron.bipolarSigmoid(SLOPE))).toList());
  private static final int ROWS = 10_000;
  private static final int CHECKED_VECTORS = 16;

  /** As in the baseline. Queuing several hides the cost of the wait. */
  private static final int GPU_CALLS_PER_WAIT = 8;

  private final boolean coarse;
  private final double relativeTolerance;

  private int callsPerWait;
  private Mlp mlp;
  private Matrix weights;
  private Matrix inputs;
  private Matrix targets;
  private Matrix errors;

  /** With the default activations. */
  public static class Fine extends MlpErrors {
    /** For JMH. */
    public Fine() {
      super(false, 2e-5);
    }
  }

  /** With activations that may be 1e-3 off. */
  public static class Coarse extends MlpErrors {
    /** For JMH. */
    public Coarse() {
      super(true, 2e-3);
    }
  }

  MlpErrors(boolean coarse, double relativeTolerance) {
    this.coarse = coarse;
    this.relativeTolerance = relativeTolerance;
  }

  @Override
  protected void prepare(SplittableRandom random) {
    Device device = scope.context().device();
    callsPerWait = callsPerWaitOn(device);
    mlp = coarse ? architecture().withCoarseActivations() : architecture();
    weights = scope.uniform(ElementType.F32, device.isGpu() ? 4096 : 256, mlp.weightCount(), -1, 1, random.nextLong());
    inputs = scope.uniform(ElementType.F32, ROWS, mlp.inputs(), -1, 1, random.nextLong());
    targets = scope.uniform(ElementType.F32, ROWS, mlp.outputs(), -1, 1, random.nextLong());
    errors = scope.zeros(ElementType.F32, 0, 1);
  }

  /** Timed. */
  @Benchmark
  public void score() {
    for (int i = 0; i < callsPerWait; i++) {
      errors.close();
      errors = scope.errors(mlp, weights, inputs, targets, Loss.HALF_SUM_OF_SQUARES);
    }
    scope.await();
  }

  @Override
  protected void verify() {
    float[] actual = errors.toFloatArray();
    float[][] vectors = weights.toFloatRows();
    float[][] inputRows = inputs.toFloatRows();
    float[][] targetRows = targets.toFloatRows();
    for (int index : Sample.spreadOver(vectors.length, CHECKED_VECTORS)) {
      double expected = REFERENCE.sumOfSquares(vectors[index], inputRows, targetRows) / 2;
      Verify.close("errors", index, actual[index], expected, relativeTolerance * expected);
    }
  }

  @Override
  protected double workPerCall(Device device) {
    return callsPerWaitOn(device);
  }

  private static Mlp architecture() {
    Mlp built = Mlp.withInputs(INPUTS);
    for (int neurons : LAYERS) {
      built = built.layer(neurons, Activation.bipolarSigmoid(SLOPE));
    }
    return built;
  }

  private static int callsPerWaitOn(Device device) {
    return device.isGpu() ? GPU_CALLS_PER_WAIT : 1;
  }
}
