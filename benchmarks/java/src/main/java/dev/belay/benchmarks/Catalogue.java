package dev.belay.benchmarks;

import static dev.belay.Similarity.levenshtein;
import static dev.belay.Similarity.mongeElkan;
import static dev.belay.Similarity.tokenJaccard;
import static dev.belay.benchmarks.harness.Baseline.inProcess;
import static dev.belay.benchmarks.harness.ExternalBaseline.cuda;
import static dev.belay.benchmarks.harness.ExternalBaseline.python;
import static dev.belay.benchmarks.harness.Jmh.timed;
import static dev.belay.benchmarks.harness.Row.ceiling;
import static dev.belay.benchmarks.harness.Row.workload;
import static dev.belay.benchmarks.harness.Target.absolute;
import static dev.belay.benchmarks.harness.Target.speedUp;
import static dev.belay.benchmarks.harness.Unit.GCUPS;
import static dev.belay.benchmarks.harness.Unit.GIGABYTES;
import static dev.belay.benchmarks.harness.Unit.GIGABYTES_PER_SECOND;
import static dev.belay.benchmarks.harness.Unit.GIGAFLOPS;
import static dev.belay.benchmarks.harness.Unit.MICROSECONDS;
import static dev.belay.benchmarks.harness.Unit.MILLISECONDS;
import static dev.belay.benchmarks.harness.Unit.QUERIES_PER_SECOND;
import static dev.belay.benchmarks.harness.Unit.SECONDS;
import static dev.belay.benchmarks.harness.Unit.TASKS_PER_SECOND;
import static dev.belay.benchmarks.harness.Unit.TERAFLOPS;
import static dev.belay.benchmarks.workloads.PlaceJoins.join;

import dev.belay.benchmarks.harness.Baseline;
import dev.belay.benchmarks.harness.ExternalBaseline;
import dev.belay.benchmarks.harness.Measurement;
import dev.belay.benchmarks.harness.Row;
import dev.belay.benchmarks.harness.Shared;
import dev.belay.benchmarks.harness.Target;
import dev.belay.benchmarks.harness.Unit;
import dev.belay.benchmarks.kernels.CompileTime;
import dev.belay.benchmarks.kernels.KernelSpeed;
import dev.belay.benchmarks.kernels.LaunchCost;
import dev.belay.benchmarks.workloads.AlternatingLeastSquares;
import dev.belay.benchmarks.workloads.AnatomyMatch;
import dev.belay.benchmarks.workloads.CartPoles;
import dev.belay.benchmarks.workloads.Draws;
import dev.belay.benchmarks.workloads.Features;
import dev.belay.benchmarks.workloads.FusedExpression;
import dev.belay.benchmarks.workloads.FuzzyJoin;
import dev.belay.benchmarks.workloads.InterpretedProduct;
import dev.belay.benchmarks.workloads.LevenshteinMatrix;
import dev.belay.benchmarks.workloads.Matmul;
import dev.belay.benchmarks.workloads.MatrixJob;
import dev.belay.benchmarks.workloads.MlpErrors;
import dev.belay.benchmarks.workloads.NameSearch;
import dev.belay.benchmarks.workloads.NetworkChurn;
import dev.belay.benchmarks.workloads.NetworkStep;
import dev.belay.benchmarks.workloads.PlaceJoins;
import dev.belay.benchmarks.workloads.PlaceSearch;
import dev.belay.benchmarks.workloads.Points;
import dev.belay.benchmarks.workloads.PopulationRun;
import dev.belay.benchmarks.workloads.PopulationStep;
import dev.belay.benchmarks.workloads.SmallOperation;
import dev.belay.benchmarks.workloads.SmallReplay;
import dev.belay.benchmarks.workloads.Startup;
import dev.belay.benchmarks.workloads.Transfer;
import dev.belay.benchmarks.workloads.VectorSearch;
import java.util.List;

/**
 * Every row of the closing table. To add a workload, write its class in {@code workloads} and its row here.
 *
 * <p>A row's two targets are the required figure and the goal. Those for a GPU were set for an H100.
 */
final class Catalogue {
  private static final Baseline JAX_MLP = Baseline.shared(python("jax-mlp-errors", "JAX"), MICROSECONDS);

  private static final ExternalBaseline SCALAR_PRODUCT = cuda("scalar-product", "scalar C++");
  private static final Baseline SPARSE_COSINE = python("sklearn-cosine-join", "scikit-learn, sparse_dot_topn");

  /** Equal speed, allowing for the variation between two runs of one transfer. */
  private static final Target AS_FAST = speedUp(0.95);

  private static final Shared<FuzzyJoin.Result> JOIN = new Shared<>(FuzzyJoin::measure);
  private static final Measurement JOIN_TIME = JOIN.figure(join -> 1 / join.seconds());
  private static final Measurement JOIN_MEMORY = JOIN.figure(join -> 1.0 / join.peakBytes());

  private static final Shared<NameSearch.Result> SEARCH = new Shared<>(NameSearch::measure);
  private static final Measurement SEARCH_RATE = SEARCH.figure(NameSearch.Result::queriesPerSecond);
  private static final Measurement SEARCH_P99 = SEARCH.figure(search -> 1 / search.p99Seconds());

  private static final Shared<KernelSpeed> KERNELS = new Shared<>(KernelSpeed::measure);
  private static final Measurement UNCHECKED_MEAN = KERNELS.figure(all -> all.unchecked().meanSpeed());
  private static final Measurement UNCHECKED_WORST = KERNELS.figure(all -> all.unchecked().worstSpeed());
  private static final Measurement CHECKED_MEAN = KERNELS.figure(all -> all.checked().meanSpeed());
  private static final Measurement CHECKED_WORST = KERNELS.figure(all -> all.checked().worstSpeed());
  private static final Measurement COMPILE_WORST = settings -> CompileTime.measure(settings).worstSpeed();

  static final List<Row> ROWS =
      List.of(
          workload("M1", "matmul-f32", "square product of floats", TERAFLOPS, timed(new Matmul.Floats()))
              .onGpu(cuda("matmul-f32", "raw cuBLAS"), speedUp(0.97), speedUp(1))
              .gpuOnly(),
          workload("M1", "matmul-f64", "square product of doubles", TERAFLOPS, timed(new Matmul.Doubles()))
              .onGpu(cuda("matmul-f64", "raw cuBLAS"), speedUp(0.97), speedUp(1))
              .gpuOnly(),
          workload("M2", "small-operation", "a small sum, queued", MICROSECONDS, timed(new SmallOperation()))
              .onGpu(cuda("launch", "raw launch"), speedUp(1 / 1.4), speedUp(1 / 1.15)),
          workload("M3", "fused", "2 / (1 + 1 / exp(x)) - 1", GIGABYTES_PER_SECOND, timed(new FusedExpression()))
              .onGpu(cuda("device-copy", "device copy"), speedUp(0.85), speedUp(0.97)),
          workload("M4", "transfer-up", "256 MiB from a float[]", GIGABYTES_PER_SECOND, timed(new Transfer.Up()))
              .onGpu(cuda("pageable-upload", "pageable copy"), speedUp(1.3), absolute(48)),
          workload("M4", "transfer-down", "256 MiB to a float[]", GIGABYTES_PER_SECOND, timed(new Transfer.Down()))
              .onGpu(cuda("pageable-download", "pageable copy"), speedUp(1.3), absolute(48)),
          workload("M4", "direct-up", "from a direct buffer", GIGABYTES_PER_SECOND, timed(new Transfer.DirectUp()))
              .onGpu(inProcess("float[]", timed(new Transfer.Up())), AS_FAST, absolute(48)),
          workload("M4", "direct-down", "to a direct buffer", GIGABYTES_PER_SECOND, timed(new Transfer.DirectDown()))
              .onGpu(inProcess("float[]", timed(new Transfer.Down())), AS_FAST, absolute(48)),
          job("sort", "10 million floats", new Draws.Sort()),
          job("top-k", "their greatest 100", new Draws.Top()),
          job("cumulative-sum", "their running sums", new Draws.CumulativeSum()),
          job("select", "the positive ones", new Draws.Select()),
          job("distribution", "their percentiles and histogram", new Draws.Distribution()),
          job("softmax", "of each row, 1M x 64", new Points.Softmax()),
          job("variance", "of each row, 1M x 64", new Points.Variance()),
          job("k-means", "1M x 64, 256 centres, 10 rounds", new Points.Clusters()),
          job("pca", "16 components of 1M x 384", new Features.Pca()),
          job("ridge", "regression on 1M x 384", new Features.Ridge()),
          job("als", "alternating least squares on MovieLens", new AlternatingLeastSquares()),
          job("nearest-f32-1", "best 10 of 1M x 384, 1 query", new VectorSearch.OneInFloats()),
          job("nearest-f32-100", "best 10 of 1M x 384, 100 queries", new VectorSearch.HundredInFloats()),
          job("nearest-f32-1000", "best 10 of 1M x 384, 1,000 queries", new VectorSearch.ThousandInFloats()),
          job("nearest-f16-1", "best 10 of 1M x 384, 1 query", new VectorSearch.OneInHalves()),
          job("nearest-f16-100", "best 10 of 1M x 384, 100 queries", new VectorSearch.HundredInHalves()),
          job("nearest-f16-1000", "best 10 of 1M x 384, 1,000 queries", new VectorSearch.ThousandInHalves()),
          workload("N1", "network-step", "one summed-gate step, read back", MICROSECONDS, timed(new NetworkStep()))
              .onGpu(cuda("network-step", "unfused CUDA"), speedUp(5), speedUp(12)),
          workload("N2", "network-churn", "make, step, free; 50 threads", TASKS_PER_SECOND, timed(new NetworkChurn()))
              .onGpu(cuda("network-churn", "unfused CUDA"), speedUp(10), speedUp(40)),
          workload("N3", "population-step", "one step, mixed shapes", MICROSECONDS, timed(new PopulationStep.Steps()))
              .onGpu(python("torch-population-step", "PyTorch, padded"), speedUp(3.3), speedUp(4)),
          workload("N3", "population-read", "its weights read", GIGABYTES_PER_SECOND, timed(new PopulationStep.Bytes()))
              .aimingOnGpu(cuda("device-copy", "device copy"), speedUp(0.95)),
          workload("N4", "population-run", "1,000 steps, 4,096 networks", MILLISECONDS, timed(new PopulationRun()))
              .onGpu(python("jax-population-run", "JAX, padded"), speedUp(32), speedUp(50))
              .gpuOnly(),
          workload("N5", "mlp-fine", "4,096 weight vectors x 10,000 rows", MICROSECONDS, timed(new MlpErrors.Fine()))
              .onGpu(JAX_MLP, speedUp(5), speedUp(7))
              .gpuOnly(),
          workload("N5", "mlp-coarse", "with coarse activations", MICROSECONDS, timed(new MlpErrors.Coarse()))
              .onGpu(JAX_MLP, speedUp(5), speedUp(10)),
          workload("R1", "cart-poles", "4,096 GRUs in a loop of 500 steps", MILLISECONDS, timed(new CartPoles()))
              .onGpu(python("torch-cart-poles", "PyTorch, CUDA graph"), speedUp(10), speedUp(20)),
          workload("R2", "small-replay", "one of 20 small sums, replayed", MICROSECONDS, timed(new SmallReplay()))
              .requiringOnGpu(cuda("launch", "raw launch"), speedUp(2)),
          workload("R2", "small-replay-graph", "the same", MICROSECONDS, timed(new SmallReplay()))
              .aimingOnGpu(cuda("graph", "raw CUDA graph"), AS_FAST)
              .gpuOnly(),
          workload("S1", "levenshtein-short", "all pairs, lengths 8 to 32", GCUPS, timed(new LevenshteinMatrix.Words()))
              .onGpu(absolute(25_000), absolute(40_000))
              .gpuOnly(),
          workload("S2", "levenshtein-long", "all pairs, length 100", GCUPS, timed(new LevenshteinMatrix.Lines()))
              .onGpu(absolute(30_000), absolute(45_000))
              .gpuOnly(),
          workload("S3", "anatomy-match", "Monge-Elkan, labels to matches", MILLISECONDS, timed(new AnatomyMatch()))
              .onGpu(absolute(3), absolute(1.5)),
          workload("S4", "join-time", "Levenshtein >= 0.8, strings to matches", SECONDS, JOIN_TIME)
              .onGpu(absolute(0.5), absolute(0.2)),
          workload("S4", "join-memory", "the most device memory in use", GIGABYTES, JOIN_MEMORY)
              .requiringOnGpu(absolute(2)),
          workload("S5", "search-rate", "the best 5 for one name; 200 threads", QUERIES_PER_SECOND, SEARCH_RATE)
              .onGpu(python("rapidfuzz-search", "RapidFuzz"), absolute(30_000), absolute(100_000)),
          workload("S5", "search-p99", "the 99th percentile of a search's time", MILLISECONDS, SEARCH_P99)
              .onGpu(absolute(100), absolute(10)),
          workload("P0", "places-prepare", "two sets of 533,475 real names", SECONDS, PlaceJoins::prepare)
              .onGpu(absolute(0.15), absolute(0.04)),
          workload("P1", "places-levenshtein", "Levenshtein >= 0.8", SECONDS, join(levenshtein().atLeast(0.8)))
              .onGpu(absolute(0.1), absolute(0.03)),
          workload("P2", "places-monge-elkan", "Monge-Elkan >= 0.9", SECONDS, join(mongeElkan().atLeast(0.9)))
              .onGpu(absolute(1), absolute(0.2)),
          workload("P3", "places-jaccard", "token Jaccard >= 0.6", SECONDS, join(tokenJaccard().atLeast(0.6)))
              .onGpu(absolute(0.25), absolute(0.05)),
          workload("P4", "places-cosine", "n-gram cosine >= 0.8, strings to matches", SECONDS, PlaceJoins::cosineJoin)
              .onGpu(SPARSE_COSINE, speedUp(30), speedUp(100))
              .onCpu(SPARSE_COSINE, speedUp(5), speedUp(20)),
          workload("P5", "places-best", "Levenshtein, best 5", SECONDS, join(levenshtein().best(5)))
              .onGpu(absolute(1), absolute(0.3)),
          workload("P6", "places-search", "within 2 edits; one thread", QUERIES_PER_SECOND, PlaceSearch::inBelay)
              .onCpu(inProcess("Lucene", PlaceSearch::inLucene), speedUp(2), speedUp(10)),
          kernels("K2", "unchecked-mean", "time over nvcc's, geometric mean", UNCHECKED_MEAN, 1.02, 1),
          kernels("K2", "unchecked-worst", "the worst kernel", UNCHECKED_WORST, 1.1, 1),
          kernels("K2", "checked-mean", "time over nvcc's, geometric mean", CHECKED_MEAN, 1.25, 1.1),
          kernels("K2", "checked-worst", "the worst kernel", CHECKED_WORST, 2.5, 1.5),
          kernels("K3", "checked-launch-4", "a launch over unchecked; 4 arrays", LaunchCost.of(4), 1.25, 1.1),
          kernels("K3", "checked-launch-12", "12 arrays", LaunchCost.of(12), 1.25, 1.1),
          kernels("K4", "checked-compile", "compiling over unchecked, the worst", COMPILE_WORST, 4, 2),
          workload("K5", "cpu-naive", "a naive product kernel, one thread", MILLISECONDS,
                  timed(new InterpretedProduct.Naive()))
              .onCpu(SCALAR_PRODUCT, speedUp(1 / 12.0), speedUp(1 / 3.0))
              .cpuOnly(),
          workload("K5", "cpu-tiled", "a tiled one", MILLISECONDS,
                  timed(new InterpretedProduct.Tiled()))
              .onCpu(SCALAR_PRODUCT, speedUp(1 / 12.0), speedUp(1 / 3.0))
              .cpuOnly(),
          workload("K5", "cpu-naive-races", "naive, with race checks", MILLISECONDS,
                  timed(new InterpretedProduct.NaiveWithRaceChecks()))
              .onCpu(SCALAR_PRODUCT, speedUp(1 / 40.0), speedUp(1 / 10.0))
              .cpuOnly(),
          workload("K5", "cpu-tiled-races", "tiled, with race checks", MILLISECONDS,
                  timed(new InterpretedProduct.TiledWithRaceChecks()))
              .onCpu(SCALAR_PRODUCT, speedUp(1 / 40.0), speedUp(1 / 10.0))
              .cpuOnly(),
          workload("T1", "startup-cold", "JVM start to first match, empty cache", SECONDS, Startup::withEmptyCache)
              .onGpu(absolute(4), absolute(2)),
          workload("T1", "startup-warm", "JVM start to first match, filled cache", SECONDS, Startup::withFilledCache)
              .onGpu(absolute(1.5), absolute(0.7)),
          workload("C1", "cpu-levenshtein-short", "lengths 8 to 32", GCUPS, timed(new LevenshteinMatrix.Words()))
              .onCpu(python("rapidfuzz-short", "RapidFuzz"), speedUp(2), speedUp(5))
              .cpuOnly(),
          workload("C1", "cpu-levenshtein-long", "length 100", GCUPS, timed(new LevenshteinMatrix.Lines()))
              .onCpu(python("rapidfuzz-long", "RapidFuzz"), speedUp(2), speedUp(5))
              .cpuOnly(),
          workload("C2", "cpu-matmul-f32", "square product of floats", GIGAFLOPS, timed(new Matmul.Floats()))
              .onCpu(python("numpy-matmul-f32", "NumPy"), speedUp(0.7), speedUp(1))
              .cpuOnly(),
          workload("C2", "cpu-matmul-f64", "square product of doubles", GIGAFLOPS, timed(new Matmul.Doubles()))
              .onCpu(python("numpy-matmul-f64", "NumPy"), speedUp(0.7), speedUp(1))
              .cpuOnly(),
          workload("C3", "cpu-mlp", "256 weight vectors x 10,000 rows", MILLISECONDS, timed(new MlpErrors.Fine()))
              .onCpu(python("numpy-mlp-errors", "NumPy, batched"), speedUp(3), speedUp(10))
              .cpuOnly(),
          workload("C3", "cpu-population-run", "1,000 steps, 64 networks", MILLISECONDS, timed(new PopulationRun()))
              .onCpu(python("numpy-population-run", "NumPy, padded"), speedUp(3), speedUp(10))
              .cpuOnly(),
          ceiling("launch", "a launch, queued", MICROSECONDS),
          ceiling("launch-and-wait", "a launch, waited for", MICROSECONDS),
          ceiling("device-copy", "a copy on the device, read plus written", GIGABYTES_PER_SECOND),
          ceiling("pinned-upload", "a copy from pinned memory", GIGABYTES_PER_SECOND),
          ceiling("pinned-download", "a copy to pinned memory", GIGABYTES_PER_SECOND));

  private Catalogue() {}

  private static Row kernels(String id, String name, String words, Measurement speed, double required, double goal) {
    return workload(id, name, words, Unit.TIMES, speed).onGpu(absolute(required), absolute(goal)).gpuOnly();
  }

  private static Row job(String name, String description, MatrixJob job) {
    Baseline faster =
        Baseline.faster("CuPy or PyTorch", python("cupy-" + name, ""), python("torch-" + name, ""), MILLISECONDS);
    return workload("A1", name, description, MILLISECONDS, timed(job))
        .onGpu(faster, speedUp(0.7), speedUp(1))
        .gpuOnly();
  }

  /** Returns the rows that match any of the words, in the table's order, or all rows if there are no words. */
  static List<Row> select(List<String> words) {
    for (String word : words) {
      if (ROWS.stream().noneMatch(row -> row.answersTo(word))) {
        throw new IllegalArgumentException("there is no workload '" + word + "'; --list shows them all");
      }
    }
    return ROWS.stream().filter(row -> words.isEmpty() || words.stream().anyMatch(row::answersTo)).toList();
  }
}
