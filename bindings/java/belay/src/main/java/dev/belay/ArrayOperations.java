package dev.belay;

import static dev.belay.Scope.filled;
import static java.util.Objects.requireNonNull;

/** The part of a {@link Scope} that makes matrices and buffers and writes to them. */
public sealed interface ArrayOperations permits Scope {
  /** Returns a buffer of zeros. */
  default DeviceBuffer buffer(ElementType type, long count) {
    requireNonNull(type, "type");
    Checks.size(count, "count");
    return new DeviceBuffer(
        self().own(stream -> Native.bufferCreate(stream, type.code, count), Native::bufferDestroy), type, count);
  }

  /** Returns a buffer with the array's type and elements. */
  default DeviceBuffer buffer(HostArray values) {
    return filled(buffer(requireNonNull(values, "values").type, values.count), made -> write(made, values));
  }

  /** Returns a matrix of zeros. */
  default Matrix zeros(ElementType type, long rows, long columns) {
    requireNonNull(type, "type");
    Checks.size(rows, "rows");
    Checks.size(columns, "columns");
    return self().ownMatrix(stream -> Native.matrixCreate(stream, type.code, rows, columns));
  }

  /** Returns a matrix with the array's type and elements, which must number {@code rows * columns}. */
  default Matrix matrix(long rows, long columns, HostArray values) {
    long count = requireNonNull(values, "values").count;
    Checks.size(rows, "rows");
    Checks.size(columns, "columns");
    if (Math.multiplyHigh(rows, columns) != 0 || rows * columns != count) {
      throw new ShapeException(
          "matrix: the matrix is %dx%d and the host array has %d elements".formatted(rows, columns, count));
    }
    return filled(zeros(values.type, rows, columns), made -> write(made, values));
  }

  /** Returns a matrix from a flat array that holds it row by row. */
  default Matrix matrix(long rows, long columns, float[] values) {
    return matrix(rows, columns, HostArray.of(values));
  }

  /** Returns a matrix from a flat array that holds it row by row. */
  default Matrix matrix(long rows, long columns, double[] values) {
    return matrix(rows, columns, HostArray.of(values));
  }

  /** Returns a matrix of f16, bf16 or f32 from a flat array that holds it row by row, rounded to the nearest. */
  default Matrix matrix(ElementType type, long rows, long columns, float[] values) {
    HostArray source = HostArray.of(values);
    return filled(zeros(type, rows, columns), made -> write(made, source));
  }

  /** Returns a matrix from rows of equal length. */
  default Matrix matrix(float[][] rows) {
    return fromRows(HostArray.of(rows), rows.length);
  }

  /** Returns a matrix from rows of equal length. */
  default Matrix matrix(double[][] rows) {
    return fromRows(HostArray.of(rows), rows.length);
  }

  /** Returns a matrix of one column. Java rounds integers to floats here; pass them in a {@link HostArray}. */
  default Matrix column(float... values) {
    return matrix(requireNonNull(values, "values").length, 1, values);
  }

  /** Returns a matrix of one column. */
  default Matrix column(double... values) {
    return matrix(requireNonNull(values, "values").length, 1, values);
  }

  /**
   * Overwrites a matrix, buffer or view with an array of the same type and size. Floats may also be written to f16 or
   * bf16.
   */
  default void write(DeviceArray target, HostArray values) {
    HostArray source = requireNonNull(values, "values").carrying(requireNonNull(target, "target").type());
    self().run(stream -> target.upload(stream, source));
  }

  /** Overwrites a buffer or slice with another of the same type and size. The two may overlap. */
  default void assign(BufferView target, BufferView source) {
    requireNonNull(target, "target");
    requireNonNull(source, "source");
    self().run(stream -> Native.bufferCopy(stream, target, source));
  }

  /** Returns a matrix with the value in every element; see {@link #fill}. */
  default Matrix constant(ElementType type, long rows, long columns, double value) {
    return filled(zeros(type, rows, columns), made -> fill(made, value));
  }

  /** As {@link #constant(ElementType, long, long, double)}, but keeps all 64 bits of an integer. */
  default Matrix constant(ElementType type, long rows, long columns, long value) {
    return filled(zeros(type, rows, columns), made -> fill(made, value));
  }

  /** Returns a square matrix with ones on its diagonal. */
  default Matrix identity(ElementType type, long size) {
    return filled(zeros(type, size, size), this::fillIdentity);
  }

  /** Returns a matrix of uniform random numbers; see {@link #fillUniform}. */
  default Matrix uniform(ElementType type, long rows, long columns, double low, double high, long seed) {
    return filled(zeros(type, rows, columns), made -> fillUniform(made, low, high, seed));
  }

  /** Returns a matrix of normal random numbers; see {@link #fillNormal}. */
  default Matrix normal(ElementType type, long rows, long columns, double mean, double deviation, long seed) {
    return filled(zeros(type, rows, columns), made -> fillNormal(made, mean, deviation, seed));
  }

  /** Returns a column of the i64 numbers from 0 to {@code count - 1}. */
  default Matrix range(long count) {
    return filled(zeros(ElementType.I64, count, 1), made -> fillRange(made, 0, 1));
  }

  /**
   * Returns a column of {@code start + i * step}, for each i below {@code ceil((stop - start) / step)}; see
   * {@link #fillRange}.
   */
  default Matrix range(ElementType type, double start, double stop, double step) {
    double count = Math.ceil((stop - start) / step);
    if (!Double.isFinite(count)) {
      throw new IllegalArgumentException("range: steps of %s do not lead from %s to %s".formatted(step, start, stop));
    }
    return filled(zeros(type, Math.max((long) count, 0), 1), made -> fillRange(made, start, step));
  }

  /** Returns a matrix of random integers; see {@link #fillUniformIntegers}. */
  default Matrix uniformIntegers(ElementType type, long rows, long columns, long low, long high, long seed) {
    return filled(zeros(type, rows, columns), made -> fillUniformIntegers(made, low, high, seed));
  }

  /** Returns a column of the i64 numbers from 0 to {@code count - 1}, in a random order. */
  default Matrix permutation(long count, long seed) {
    return filled(zeros(ElementType.I64, count, 1), made -> fillPermutation(made, seed));
  }

  /** Sets every element. For an integer type, a value that it cannot hold exactly is refused. */
  default void fill(MatrixView target, double value) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFill(stream, target, value));
  }

  /** As {@link #fill(MatrixView, double)}, but keeps all 64 bits of an integer. */
  default void fill(MatrixView target, long value) {
    if (needsAllBits(target, value)) {
      self().assign(target, Expr.of(value));
    } else {
      fill(target, (double) value);
    }
  }

  /** Sets ones where row and column are equal, and zeros elsewhere. The target need not be square. */
  default void fillIdentity(MatrixView target) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillIdentity(stream, target));
  }

  /**
   * Sets the element at index i, counted row by row, to {@code start + i * step}: computed in f64, or exactly for an
   * integer type, which must be able to hold every value, and for which the start and the step must be below 2^53 in
   * magnitude.
   */
  default void fillRange(MatrixView target, double start, double step) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillRange(stream, target, start, step));
  }

  /**
   * Fills a floating-point matrix with numbers from {@code low}, inclusive, to {@code high}. An element depends only on
   * the seed and on its index, counted row by row, and is the same on every device. All random fills draw the same
   * bits from one seed, so fills that are to be independent need different seeds.
   */
  default void fillUniform(MatrixView target, double low, double high, long seed) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillUniform(stream, target, low, high, seed));
  }

  /** As {@link #fillUniform}, from a normal distribution. Devices agree to within rounding. */
  default void fillNormal(MatrixView target, double mean, double deviation, long seed) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillNormal(stream, target, mean, deviation, seed));
  }

  /** As {@link #fillUniform}, for an integer type, with numbers from {@code low} to {@code high - 1}. */
  default void fillUniformIntegers(MatrixView target, long low, long high, long seed) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillUniformIntegers(stream, target, low, high, seed));
  }

  /**
   * Fills an integer matrix of n elements with a random permutation of 0 to n - 1, which is the same on every device.
   */
  default void fillPermutation(MatrixView target, long seed) {
    requireNonNull(target, "target");
    self().run(stream -> Native.matrixFillPermutation(stream, target, seed));
  }

  /** Sets one element, as {@link #fill} would. Each call is a separate transfer, so use {@link #write} for many. */
  default void set(MatrixView target, long row, long column, double value) {
    requireNonNull(target, "target");
    Checks.index(row, "row");
    Checks.index(column, "column");
    self().run(stream -> Native.matrixSet(stream, target, row, column, value));
  }

  /** As {@link #set(MatrixView, long, long, double)}, but keeps all 64 bits of an integer. */
  default void set(MatrixView target, long row, long column, long value) {
    if (needsAllBits(target, value)) {
      fill(target.sliceRows(row, 1).sliceColumns(column, 1), value);
    } else {
      set(target, row, column, (double) value);
    }
  }

  /** Whether the target's type holds the value, and a double may not. */
  private static boolean needsAllBits(MatrixView target, long value) {
    long greatestExact = 1L << 53;
    return switch (requireNonNull(target, "target").type()) {
      case I64 -> value > greatestExact || value < -greatestExact;
      case U64 -> value > greatestExact;
      default -> false;
    };
  }

  private Matrix fromRows(HostArray values, int rows) {
    return matrix(rows, rows == 0 ? 0 : values.count / rows, values);
  }

  private Scope self() {
    return (Scope) this;
  }
}
