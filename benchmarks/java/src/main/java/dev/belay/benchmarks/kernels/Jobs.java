package dev.belay.benchmarks.kernels;

import dev.belay.Argument;
import dev.belay.DeviceBuffer;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.HostArray;
import dev.belay.Kernel;
import dev.belay.KernelModule;
import dev.belay.Matrix;
import dev.belay.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** How each kernel of the suite is launched. Most sizes are not multiples of the block size. */
final class Jobs {
  /** One kernel and its launches. Starting from a zeroed output, they always give the same result. */
  record Job(String file, String kernel, Matrix output, Consumer<Kernel> launches) {}

  private static final int MANY = 1 << 25;
  private static final int VERTICES = 2_000_000;

  private final Scope s;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Job> jobs = new ArrayList<>();
  private String file;

  private Jobs(Scope scope) {
    s = scope;
  }

  static List<Job> in(Scope scope) {
    Jobs all = new Jobs(scope);
    all.addProducts();
    all.addGrids();
    all.addReductions();
    all.addGraphs();
    all.addPointers();
    all.addLibraries();
    return all.jobs;
  }

  private void addProducts() {
    file = "products.cu";
    int n = 1501;
    Matrix c = zeros(n * n);
    add("naive_product", c, tiles(n, n, 16, 16), values(n * n), values(n * n), c, n, n, n);
    add("tiled_product", c, tiles(n, n, 32, 32), values(n * n), values(n * n), c, n, n, n);
    int m = 4096;
    Matrix large = zeros(m * m);
    Matrix a = values(m * m);
    Grid blocks = Grid.blocks(m / 128, m / 128, 1).withBlock(256, 1, 1);
    add("blocked_product", large, blocks, a, a, large, m, m, m);
    Matrix y = zeros(8001);
    add("matrix_vector", y, line(32 * 8001, 256), values(8001 * 4099), values(4099), y, 8001, 4099);
    Matrix original = values(n * n);
    Matrix work = zeros(n * n);
    repeat("eliminate", c, kernel -> {
      s.assign(work, original);
      for (int step = 0; step < 200; step++) {
        s.launch(kernel, tiles(n - step - 1, n - step - 1, 32, 8), work, c, n, step);
      }
    });
    file = "tensors.cu";
    add("tensor_product", large, blocks, a, a, large, m);
  }

  private void addGrids() {
    file = "grids.cu";
    Matrix in = values(MANY);
    Matrix out = zeros(MANY);
    add("saxpy", out, line(MANY - 5, 256), in, out, 0.25f, MANY - 5);
    add("stencil", out, tiles(500, 500, 32, 8), in, out, 500, 500, 128);
    add("convolve", out, tiles(2000, 2000, 32, 8), in, values(81), out, 2000, 2000, 4);
    add("blur", out, tiles(5000, 5000, 16, 16), in, out, 5000, 5000);
    add("transpose", out, tiles(5000, 6000, 32, 32).withBlock(32, 8, 1), in, out, 5000, 6000);
    add("life", out, line(4000 * 4001, 256), in, out, 4000, 4001);
    add("n_body", out, line(1 << 16, 256).withSharedBytes(4096), in, out, 1 << 16);
    int n = 4096;
    repeat("wavefront", out, kernel -> {
      for (int diagonal = 0; diagonal < n / 32; diagonal++) {
        s.launch(kernel, Grid.of(diagonal + 1, 32), in, out, n, diagonal);
      }
    });
  }

  private void addReductions() {
    file = "reductions.cu";
    Matrix in = values(MANY);
    Matrix out = zeros(MANY);
    add("block_sums", out, Grid.of(1056, 256).withSharedBytes(1024), in, out, MANY - 5);
    add("scan", out, Grid.of(MANY / 1024, 512).withSharedBytes(4096), in, out, 1024);
    add("bitonic_sort", out, Grid.of(4096, 1024).withSharedBytes(4096), in, out);
    add("histogram", out, Grid.of(1056, 256), in, out, MANY - 5);
    add("softmax", out, Grid.of(8000, 256), in, out, 4001);
    add("layer_norm", out, Grid.of(32_000, 128), in, values(1001), out, 1001);
    Grid heads = Grid.blocks(8, 48, 1).withBlock(32, 1, 1).withSharedBytes(4 * 32 * (65 + 2 * 64));
    add("attention", out, heads, in, values(1 << 20), values(1 << 20), out, 256, 64);
    add("nearest_centre", out, line(500_001, 256), in, values(20 * 34), out, 500_001, 20, 34);
  }

  /** A sparse matrix whose rows have 1 to 15 entries, near the diagonal. */
  private void addGraphs() {
    file = "irregular.cu";
    int[] offsets = new int[VERTICES + 1];
    IntStream.Builder entries = IntStream.builder();
    for (int row = 0; row < VERTICES; row++) {
      offsets[row + 1] = offsets[row] + random.nextInt(1, 16);
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        entries.add(Math.floorMod(row + random.nextInt(-100_000, 100_000), VERTICES));
      }
    }
    DeviceBuffer starts = s.buffer(HostArray.of(offsets));
    DeviceBuffer columns = s.buffer(HostArray.of(entries.build().toArray()));
    Matrix out = zeros(VERTICES);
    Grid grid = line(VERTICES, 256);
    add("sparse_product", out, grid, starts, columns, values(offsets[VERTICES]), values(VERTICES), out, VERTICES);
    repeat("visit_level", out, kernel -> {
      s.fill(out, 0);
      for (int level = 0; level < 20; level++) {
        s.launch(kernel, grid, starts, columns, out, VERTICES, level);
      }
    });
    add("binary_search", out, grid, starts, integers(VERTICES, offsets[VERTICES]), out, VERTICES, VERTICES);
  }

  private void addPointers() {
    int nodes = (1 << 20) - 1;
    DeviceBuffer tree = s.buffer(ElementType.I64, 3L * nodes);
    Matrix out = zeros(MANY / 4);
    repeat("walk_tree", out, kernel -> {
      s.launch(kernel.module().kernel("plant_tree"), line(nodes, 256), tree, nodes);
      s.launch(kernel, line(MANY / 4, 256), tree, out, MANY / 4);
    });
    Map<KernelModule, DeviceBuffer> heapTrees = new HashMap<>();
    repeat("walk_heap_tree", out, kernel -> {
      DeviceBuffer planted = heapTrees.computeIfAbsent(kernel.module(), this::plantHeapTree);
      s.launch(kernel, line(MANY / 16, 256), planted, out, MANY / 16);
    });
    int n = 1001;
    Grid square = tiles(n, n, 16, 16);
    add("product_of_rows", out, square, rows(n, n), rows(n, n), out, n);
    add("add_rows", out, tiles(500_001, 16, 256, 1), rows(32, 500_001), out, 500_001);
    add("gathered_rows", out, line(500_001, 256), rows(64, 4096), integers(64, 64), out, 500_001, 64, 4096);
    add("ragged_rows", out, Grid.of(4096, 256), rows(64, 50_000), integers(64, 50_000), out);
    add("product_by_calls", out, square, values(n * n), values(n * n), out, n);
    add("gathered_calls", out, square, integers(n, n), values(n * n), values(n * n), out, n);
  }

  private DeviceBuffer plantHeapTree(KernelModule module) {
    int nodes = 8191;
    DeviceBuffer addresses = s.buffer(ElementType.I64, nodes);
    s.launch(module.kernel("plant_heap_tree"), Grid.of(1, 1), addresses, nodes);
    return addresses;
  }

  private void addLibraries() {
    file = "libraries.cu";
    Matrix in = values(MANY);
    Matrix out = zeros(MANY);
    add("cub_scan", out, Grid.of(MANY / 2048, 256), in, out);
    add("cub_sort", out, Grid.of(4096, 256), in, out);
    Grid resident = Grid.of(s.context().device().processors(), 512).cooperative();
    int n = 1_000_001;
    add("jacobi", out, resident, in, out.sliceRows(0, n), out.sliceRows(2 * n, n), n, 100);
    add("grid_syncs", out, resident, out, 500);
  }

  private void add(String kernel, Matrix output, Grid grid, Object... arguments) {
    repeat(kernel, output, own -> s.launch(own, grid, arguments));
  }

  private void repeat(String kernel, Matrix output, Consumer<Kernel> launches) {
    jobs.add(new Job(file, kernel, output, launches));
  }

  private Matrix values(int count) {
    return s.uniform(ElementType.F32, count, 1, -1, 1, random.nextLong());
  }

  private Matrix zeros(int count) {
    return s.zeros(ElementType.F32, count, 1);
  }

  private DeviceBuffer integers(int count, int bound) {
    return s.buffer(HostArray.of(random.ints(count, 0, bound).toArray()));
  }

  private Argument rows(int count, int length) {
    return Argument.table(IntStream.range(0, count).mapToObj(row -> Argument.readOnly(values(length))).toList());
  }

  private static Grid line(int count, int threads) {
    return Grid.of((count + threads - 1) / threads, threads);
  }

  private static Grid tiles(int width, int height, int x, int y) {
    return Grid.blocks((width + x - 1) / x, (height + y - 1) / y, 1).withBlock(x, y, 1);
  }
}
