package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * The part of a {@link Scope} that reads and writes elements by index or by mask, and concatenates matrices, for any
 * element type.
 *
 * <p>Indices are a matrix of any integer type, or a buffer, which counts as a column. A method that takes them waits
 * until they have been checked. For one that is negative or too large it throws an {@link IndexOutOfBoundsException},
 * and has then changed nothing. A replay does not wait: there a bad index gives a {@link KernelFaultException} later.
 *
 * <p>By default an element's index is its row-major position in the whole matrix. With {@link Per#ROW} the indices have
 * as many rows as the matrix, and each names a column in its own row; {@link Per#COLUMN} is the same for columns. So
 * the result of {@link Scope#argMin} or {@link Scope#argSort} can be passed as it is, with the same {@code Per}.
 * Indices of rows or columns may have any shape, and are taken row by row.
 */
public sealed interface IndexingOperations permits Scope {
  /** Returns a column of the indices at which the mask is not 0, as i64. It waits to learn how many there are. */
  default Matrix indicesWhere(Expr mask) {
    FlatExpr flat = FlatExpr.of(mask);
    return self().ownMatrix(stream -> Native.indicesWhere(stream, flat));
  }

  /**
   * Returns the rows for which the mask is not 0. The mask is a vector with an element for each row. It waits to learn
   * how many there are.
   */
  default Matrix rowsWhere(MatrixView source, Expr mask) {
    requireNonNull(source, "source");
    FlatExpr flat = FlatExpr.of(mask);
    return self().ownMatrix(stream -> Native.rowsWhere(stream, source, flat));
  }

  /** Returns the elements that the indices name, in the indices' shape. */
  default Matrix gather(MatrixView source, DeviceArray indices) {
    return gather(source, indices, Per.MATRIX);
  }

  /** As {@link #gather(MatrixView, DeviceArray)}, within each row or column. */
  default Matrix gather(MatrixView source, DeviceArray indices, Per per) {
    int code = requireNonNull(per, "per").code;
    return gathering(source, indices, (stream, at) -> Native.gather(stream, source, at, code));
  }

  /** Returns a matrix whose row i is row {@code indices[i]} of the source. */
  default Matrix gatherRows(MatrixView source, DeviceArray indices) {
    return gathering(source, indices, (stream, at) -> Native.gatherRows(stream, source, at));
  }

  /** Returns a matrix whose column i is column {@code indices[i]} of the source. */
  default Matrix gatherColumns(MatrixView source, DeviceArray indices) {
    return gathering(source, indices, (stream, at) -> Native.gatherColumns(stream, source, at));
  }

  /**
   * Puts each value in the element that its index names. If an index is repeated, its last value wins. The values have
   * the target's type and the indices' shape, except that an extent of 1 is broadcast.
   */
  default void scatter(MatrixView target, DeviceArray indices, MatrixView values) {
    scatter(target, indices, values, Per.MATRIX);
  }

  /** As {@link #scatter(MatrixView, DeviceArray, MatrixView)}, within each row or column. */
  default void scatter(MatrixView target, DeviceArray indices, MatrixView values, Per per) {
    int code = requireNonNull(per, "per").code;
    scattering(target, indices, values, (stream, at) -> Native.scatter(stream, target, at, values, code));
  }

  /**
   * As {@link #scatter(MatrixView, DeviceArray, MatrixView)}, but adds every value to its element. Floats are summed in
   * f64 and rounded once, with the same bits on every run and device. Integers wrap.
   */
  default void scatterAdd(MatrixView target, DeviceArray indices, MatrixView values) {
    scatterAdd(target, indices, values, Per.MATRIX);
  }

  /** As {@link #scatterAdd(MatrixView, DeviceArray, MatrixView)}, within each row or column. */
  default void scatterAdd(MatrixView target, DeviceArray indices, MatrixView values, Per per) {
    int code = requireNonNull(per, "per").code;
    scattering(target, indices, values, (stream, at) -> Native.scatterAdd(stream, target, at, values, code));
  }

  /** Puts row i of the values in row {@code indices[i]} of the target. Otherwise as {@link #scatter}. */
  default void scatterRows(MatrixView target, DeviceArray indices, MatrixView values) {
    scattering(target, indices, values, (stream, at) -> Native.scatterRows(stream, target, at, values));
  }

  /** Adds row i of the values to row {@code indices[i]} of the target. Otherwise as {@link #scatterAdd}. */
  default void scatterAddRows(MatrixView target, DeviceArray indices, MatrixView values) {
    scattering(target, indices, values, (stream, at) -> Native.scatterAddRows(stream, target, at, values));
  }

  /** Stacks one or more matrices of the same type, each below the one before. */
  default Matrix concatenateRows(MatrixView... parts) {
    MatrixView[] all = checked(parts);
    return self().ownMatrix(stream -> Native.concatenateRows(stream, all));
  }

  /** Places one or more matrices of the same type side by side, each to the right of the one before. */
  default Matrix concatenateColumns(MatrixView... parts) {
    MatrixView[] all = checked(parts);
    return self().ownMatrix(stream -> Native.concatenateColumns(stream, all));
  }

  private Matrix gathering(MatrixView source, DeviceArray indices, BiFunction<DeviceStream, MatrixView, Long> call) {
    requireNonNull(source, "source");
    try (Matrix column = columnOfBuffer(indices)) {
      return self().ownMatrix(stream -> call.apply(stream, column != null ? column : (MatrixView) indices));
    }
  }

  private void scattering(
      MatrixView target, DeviceArray indices, MatrixView values, BiConsumer<DeviceStream, MatrixView> call) {
    requireNonNull(target, "target");
    requireNonNull(values, "values");
    try (Matrix column = columnOfBuffer(indices)) {
      self().run(stream -> call.accept(stream, column != null ? column : (MatrixView) indices));
    }
  }

  /** Returns a new handle, or null if the indices are a matrix already. */
  private Matrix columnOfBuffer(DeviceArray indices) {
    return requireNonNull(indices, "indices") instanceof BufferView ? self().reshape(indices, indices.size(), 1) : null;
  }

  private static MatrixView[] checked(MatrixView[] parts) {
    return Checks.elements(requireNonNull(parts, "parts").clone(), "part");
  }

  private Scope self() {
    return (Scope) this;
  }
}
