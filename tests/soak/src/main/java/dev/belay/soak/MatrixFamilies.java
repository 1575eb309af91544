package dev.belay.soak;

import dev.belay.DeviceBuffer;
import dev.belay.ElementType;
import dev.belay.Factorization;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.Neighbors;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.SparseMatrix;
import dev.belay.VectorMetric;
import dev.belay.reference.Plain;
import dev.belay.soak.Family.Exercise;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Work on buffers and matrices. */
final class MatrixFamilies {
  static final List<Family> ALL =
      List.of(
          new Family("buffers", MatrixFamilies::buffers),
          new Family("products", MatrixFamilies::products),
          new Family("expressions", MatrixFamilies::expressions),
          new Family("reductions", MatrixFamilies::reductions),
          new Family("vectors", MatrixFamilies::vectors),
          new Family("sorts", MatrixFamilies::sorts),
          new Family("indices", MatrixFamilies::indices),
          new Family("solvers", MatrixFamilies::solvers),
          new Family("sparse products", MatrixFamilies::sparseProducts));

  private static final int MAX_ELEMENTS = 2000;
  private static final int MAX_EXTENT = 24;

  private MatrixFamilies() {}

  /** The part of the target that is not written must be zeros, though its memory has served others before. */
  private static Exercise buffers(Scope owner, RandomGenerator seed) {
    int[] values = seed.ints(1 + seed.nextInt(MAX_ELEMENTS)).toArray();
    DeviceBuffer source = owner.buffer(HostArray.of(values));
    return (scope, random) -> {
      int from = random.nextInt(values.length);
      int length = values.length - from;
      DeviceBuffer target = scope.buffer(ElementType.I32, values.length);
      scope.assign(target.slice(0, length), source.slice(from, length));
      Expect.exactly("the copy", target.toIntArray(), Arrays.copyOfRange(values, from, from + values.length));
    };
  }

  private static Exercise products(Scope owner, RandomGenerator seed) {
    Table left = Table.wholeNumbers(seed, extent(seed), extent(seed));
    boolean doubles = seed.nextBoolean();
    Matrix a = doubles ? owner.matrix(left.rows(), left.columns(), left.values()) : left.upload(owner);
    return (scope, random) -> {
      Table right = Table.wholeNumbers(random, extent(random), left.columns());
      Matrix b = doubles ? scope.matrix(right.rows(), right.columns(), right.values()) : right.upload(scope);
      Matrix product = scope.matmul(a, b.transpose());
      b.close(); // The product may still be queued.
      if (doubles) {
        Expect.exactly("the product", product.toDoubleArray(), left.dots(right).values());
      } else {
        Expect.exactly("the product", product.toFloatArray(), left.dots(right).values());
      }
    };
  }

  private static Exercise expressions(Scope owner, RandomGenerator seed) {
    Table table = Table.fractions(seed, extent(seed), extent(seed));
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      Table bias = Table.fractions(random, 1, table.columns());
      double gain = random.nextDouble(1, 4);
      Matrix result = scope.evaluate(matrix.times(gain).plus(bias.upload(scope)).tanh());
      scope.assign(result, result.minus(matrix));
      Table.Formula plain = (i, j) -> Math.tanh(table.at(i, j) * gain + bias.at(0, j)) - table.at(i, j);
      Expect.nearly("the expression", result.toFloatArray(), Table.of(table.rows(), table.columns(), plain).values());
    };
  }

  private static Exercise reductions(Scope owner, RandomGenerator seed) {
    Table table = Table.wholeNumbers(seed, extent(seed), extent(seed));
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      int offset = random.nextInt(100);
      Matrix sums = scope.sum(matrix.plus(offset), Per.COLUMN);
      Matrix maxima = scope.max(matrix, Per.ROW);
      Expect.exactly(
          "the sums",
          sums.toFloatArray(),
          Plain.fill(table.columns(), j -> Table.sum(table.rows(), i -> table.at(i, j) + offset)));
      Expect.exactly(
          "the maxima",
          maxima.toFloatArray(),
          Plain.fill(table.rows(), i -> Arrays.stream(table.row(i)).max().orElseThrow()));
    };
  }

  private static Exercise vectors(Scope owner, RandomGenerator seed) {
    Table table = Table.wholeNumbers(seed, extent(seed), extent(seed));
    Matrix rows = table.upload(owner);
    return (scope, random) -> {
      Table query = Table.wholeNumbers(random, 1, table.columns());
      int count = 1 + random.nextInt(table.rows());
      Neighbors nearest = scope.nearestRows(query.upload(scope), rows, VectorMetric.DOT, count);
      double[] dots = query.dots(table).values();
      int[] order =
          IntStream.range(0, dots.length)
              .boxed()
              .sorted(Comparator.comparingLong(i -> -(long) dots[i]))
              .limit(count)
              .mapToInt(i -> i)
              .toArray();
      int[] indices = Arrays.stream(nearest.indices().toLongArray()).mapToInt(Math::toIntExact).toArray();
      Expect.exactly("the nearest rows", indices, order);
      Expect.exactly("their scores", nearest.scores().toFloatArray(), Plain.fill(count, i -> dots[order[i]]));
    };
  }

  private static Exercise sorts(Scope owner, RandomGenerator seed) {
    Table table = Table.wholeNumbers(seed, 1, 1 + seed.nextInt(MAX_ELEMENTS));
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      int length = 1 + random.nextInt(table.columns());
      double[] expected = Arrays.stream(table.values(), 0, length).sorted().toArray();
      Arrays.parallelPrefix(expected, Double::sum);
      Matrix sums = scope.cumulativeSum(scope.sort(matrix.sliceColumns(0, length)));
      Expect.exactly("the running sums of the sorted values", sums.toFloatArray(), expected);
    };
  }

  private static Exercise indices(Scope owner, RandomGenerator seed) {
    Table table = Table.wholeNumbers(seed, extent(seed), extent(seed));
    Matrix matrix = table.upload(owner);
    return (scope, random) -> {
      int[] rows = random.ints(extent(random), 0, table.rows()).toArray();
      DeviceBuffer indices = scope.buffer(HostArray.of(rows));
      Matrix sums = scope.zeros(ElementType.F32, table.rows(), table.columns());
      scope.scatterAddRows(sums, indices, scope.gatherRows(matrix, indices));
      Table.Formula plain = (i, j) -> table.at(i, j) * Arrays.stream(rows).filter(row -> row == i).count();
      Expect.exactly("the sums", sums.toFloatArray(), Table.of(table.rows(), table.columns(), plain).values());
    };
  }

  /** A product with its own transpose, and a heavy diagonal, is positive definite and well conditioned. */
  private static Exercise solvers(Scope owner, RandomGenerator seed) {
    int size = extent(seed);
    Table root = Table.fractions(seed, size, size);
    Table square = root.dots(root);
    Table system = Table.of(size, size, (i, j) -> square.at(i, j) + (i == j ? size : 0));
    Matrix coefficients = system.upload(owner);
    return (scope, random) -> {
      Table solution = Table.wholeNumbers(random, 1, size);
      Factorization how = random.nextBoolean() ? Factorization.LU : Factorization.CHOLESKY;
      Matrix found = scope.solve(coefficients, system.dots(solution).upload(scope), how);
      Expect.nearly("the solution", found.toFloatArray(), solution.values());
    };
  }

  private static Exercise sparseProducts(Scope owner, RandomGenerator seed) {
    int rows = extent(seed);
    int columns = extent(seed);
    Table entries = Table.wholeNumbers(seed, 1, extent(seed) * 3);
    int[] rowOf = seed.ints(entries.columns(), 0, rows).toArray();
    int[] columnOf = seed.ints(entries.columns(), 0, columns).toArray();
    Table dense = new Table(rows, columns, new double[rows * columns]);
    for (int entry = 0; entry < entries.columns(); entry++) {
      dense.values()[rowOf[entry] * columns + columnOf[entry]] += entries.at(0, entry);
    }
    SparseMatrix matrix = owner.sparseMatrix(rows, columns, rowOf, columnOf, entries.floats());
    return (scope, random) -> {
      Table right = Table.wholeNumbers(random, extent(random), columns);
      Matrix product = scope.matmul(matrix, right.upload(scope).transpose());
      Expect.exactly("the product", product.toFloatArray(), dense.dots(right).values());
    };
  }

  private static int extent(RandomGenerator random) {
    return 1 + random.nextInt(MAX_EXTENT);
  }
}
