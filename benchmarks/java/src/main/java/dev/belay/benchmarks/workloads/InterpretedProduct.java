package dev.belay.benchmarks.workloads;

import dev.belay.ContextOptions;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.Kernel;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.benchmarks.checks.Products;
import dev.belay.benchmarks.harness.Workload;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** A user's product kernel on one thread of the CPU. */
public abstract class InterpretedProduct extends Workload {
  private static final int SIZE = 256;
  private static final Grid GRID = Grid.covering(SIZE, SIZE, 1).withBlock(16, 16, 1);

  private final String name;
  private final boolean checksRaces;
  private Kernel kernel;
  private Matrix left;
  private Matrix right;
  private Matrix product;

  /** A thread for each element, reading global memory. */
  public static class Naive extends InterpretedProduct {
    /** For JMH. */
    public Naive() {
      super("naive_product", false);
    }
  }

  /** The same, with race checks. */
  public static class NaiveWithRaceChecks extends InterpretedProduct {
    /** For JMH. */
    public NaiveWithRaceChecks() {
      super("naive_product", true);
    }
  }

  /** Through tiles in shared memory. */
  public static class Tiled extends InterpretedProduct {
    /** For JMH. */
    public Tiled() {
      super("tiled_product", false);
    }
  }

  /** The same, with race checks. */
  public static class TiledWithRaceChecks extends InterpretedProduct {
    /** For JMH. */
    public TiledWithRaceChecks() {
      super("tiled_product", true);
    }
  }

  InterpretedProduct(String name, boolean checksRaces) {
    this.name = name;
    this.checksRaces = checksRaces;
  }

  @Override
  protected ContextOptions contextOptions() {
    return ContextOptions.defaults().withCpuThreads(1);
  }

  @Override
  protected void prepare(SplittableRandom random) {
    ModuleSource source = ModuleSource.resource(InterpretedProduct.class, "own_kernels.cu");
    kernel = scope.compile(checksRaces ? source.withRaceChecks() : source).kernel(name);
    left = scope.uniform(ElementType.F32, SIZE, SIZE, -1, 1, random.nextLong());
    right = scope.uniform(ElementType.F32, SIZE, SIZE, -1, 1, random.nextLong());
    product = scope.zeros(ElementType.F32, SIZE, SIZE);
  }

  /** Timed. */
  @Benchmark
  public void launch() {
    scope.launch(kernel, GRID, left, right, product, SIZE);
    scope.await();
  }

  @Override
  protected void verify() {
    double[] actual = widened(product);
    Products.verify(SIZE, widened(left), widened(right), i -> actual[i], Math.ulp(1f));
  }

  private double[] widened(Matrix matrix) {
    return scope.evaluate(matrix.cast(ElementType.F64)).toDoubleArray();
  }
}
