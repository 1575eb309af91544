package dev.belay;

import static java.util.Objects.requireNonNull;

/**
 * The part of a {@link Scope} that sorts and ranks, and computes cumulative sums, quantiles and histograms, for any
 * element type.
 *
 * <p>With {@link Per#ROW} the result has a row for each row, and with {@link Per#COLUMN} a column for each column. With
 * no {@link Per} the whole matrix is taken row by row, and the result is a column, or a row if the source is a single
 * row. Indices are i64, and can be passed as they are to {@link Scope#gather} with the same {@code Per}.
 */
public sealed interface OrderingOperations permits Scope {
  /** Returns the values in ascending order. */
  default Matrix sort(MatrixView source) {
    return sort(source, Order.ASCENDING);
  }

  /** Returns the values in that order. */
  default Matrix sort(MatrixView source, Order order) {
    return sort(source, order, Per.MATRIX);
  }

  /** As {@link #sort(MatrixView, Order)}, for each row or column. */
  default Matrix sort(MatrixView source, Order order, Per per) {
    requireArguments(source, order, per);
    return self().ownMatrix(stream -> Native.sort(stream, source, order.code, per.code));
  }

  /** Returns the indices of the values in ascending order. */
  default Matrix argSort(MatrixView source) {
    return argSort(source, Order.ASCENDING);
  }

  /** Returns the indices of the values in that order. */
  default Matrix argSort(MatrixView source, Order order) {
    return argSort(source, order, Per.MATRIX);
  }

  /** As {@link #argSort(MatrixView, Order)}, for each row or column. */
  default Matrix argSort(MatrixView source, Order order, Per per) {
    requireArguments(source, order, per);
    return self().ownMatrix(stream -> Native.argSort(stream, source, order.code, per.code));
  }

  /** Returns the {@code k} greatest values, greatest first, and their indices. */
  default Top topK(MatrixView source, long k) {
    return topK(source, k, Order.DESCENDING);
  }

  /**
   * Returns the first {@code k} of what {@link #sort} and {@link #argSort} give, in far less time where k is small.
   *
   * @throws ShapeException if there are fewer than {@code k} values
   */
  default Top topK(MatrixView source, long k, Order order) {
    return topK(source, k, order, Per.MATRIX);
  }

  /** As {@link #topK(MatrixView, long, Order)}, for each row or column. */
  default Top topK(MatrixView source, long k, Order order, Per per) {
    requireArguments(source, order, per);
    Checks.size(k, "k");
    Structs.Top ids = self().call(stream -> Native.topK(stream, source, k, order.code, per.code));
    Matrix[] parts = self().adoptMatrices(ids.values(), ids.indices());
    return new Top(parts[0], parts[1]);
  }

  /**
   * Returns the inclusive prefix sums: each value plus all those before it. Floats are accumulated in f64. Integers
   * give i64, or u64 if they are unsigned, and wrap.
   */
  default Matrix cumulativeSum(MatrixView source) {
    return cumulativeSum(source, Per.MATRIX);
  }

  /** As {@link #cumulativeSum(MatrixView)}, for each row or column. */
  default Matrix cumulativeSum(MatrixView source, Per per) {
    requireNonNull(source, "source");
    int code = requireNonNull(per, "per").code;
    return self().ownMatrix(stream -> Native.cumulativeSum(stream, source, code));
  }

  /**
   * Returns, for each probability p from 0 to 1, the value at position {@code p * (n - 1)} among the n sorted values,
   * interpolated linearly. Integers give f64, and a NaN makes every quantile NaN.
   *
   * @throws ShapeException if there are no values
   */
  default Matrix quantiles(MatrixView source, double... probabilities) {
    return quantiles(source, probabilities, Per.MATRIX);
  }

  /** As {@link #quantiles(MatrixView, double...)}, for each row or column. */
  default Matrix quantiles(MatrixView source, double[] probabilities, Per per) {
    requireNonNull(source, "source");
    requireNonNull(probabilities, "probabilities");
    int code = requireNonNull(per, "per").code;
    return self().ownMatrix(stream -> Native.quantiles(stream, source, probabilities, code));
  }

  /**
   * Returns how many values lie in each of {@code bins} equal parts of the range from {@code low} to {@code high}, as
   * i64. Each bin includes its lower edge, and the last also includes {@code high}. Values outside the range, and NaN,
   * are not counted.
   */
  default Matrix histogram(MatrixView source, long bins, double low, double high) {
    return histogram(source, bins, low, high, Per.MATRIX);
  }

  /** As {@link #histogram(MatrixView, long, double, double)}, for each row or column. */
  default Matrix histogram(MatrixView source, long bins, double low, double high, Per per) {
    requireNonNull(source, "source");
    Checks.positive(bins, "bins");
    int code = requireNonNull(per, "per").code;
    return self().ownMatrix(stream -> Native.histogram(stream, source, bins, low, high, code));
  }

  private static void requireArguments(MatrixView source, Order order, Per per) {
    requireNonNull(source, "source");
    requireNonNull(order, "order");
    requireNonNull(per, "per");
  }

  private Scope self() {
    return (Scope) this;
  }
}
