package dev.belay;

import static java.util.Objects.requireNonNull;

/** The part of a {@link Scope} that makes matrices and buffers from the elements of others. */
public sealed interface RearrangeOperations permits Scope {
  /** Returns a copy in this scope's context. Unlike any other operand, the source may belong to another context. */
  default Matrix copyOf(MatrixView source) {
    requireNonNull(source, "source");
    return self().ownMatrix(stream -> Native.matrixClone(stream, source));
  }

  /** Returns a copy in this scope's context. Unlike any other operand, the source may belong to another context. */
  default DeviceBuffer copyOf(BufferView source) {
    requireNonNull(source, "source");
    return self().ownBuffer(stream -> Native.bufferClone(stream, source), source);
  }

  /**
   * Returns the same elements, not a copy, taken row by row in another shape. They must be contiguous in row-major
   * order, as those of a buffer, a whole matrix or a slice of its rows do.
   */
  default Matrix reshape(DeviceArray source, long rows, long columns) {
    self().requireOwnContext(source, "source");
    Checks.size(rows, "rows");
    Checks.size(columns, "columns");
    return self().ownMatrix(stream -> source.reshape(rows, columns));
  }

  /** As {@link #reshape}, into a buffer. */
  default DeviceBuffer flatten(MatrixView source) {
    self().requireOwnContext(source, "source");
    return self().ownBuffer(stream -> Native.matrixFlatten(source), source);
  }

  /**
   * Returns a matrix whose row i is row {@code indices[i]} of the source. The indices are of any integer type.
   *
   * @throws IndexOutOfBoundsException if one is negative or past the last row; this method waits to find out
   */
  default Matrix gatherRows(MatrixView source, BufferView indices) {
    requireNonNull(source, "source");
    requireNonNull(indices, "indices");
    return self().ownMatrix(stream -> Native.matrixGatherRows(stream, source, indices));
  }

  /**
   * Returns a copy of the source with the rows of {@code inserted} before its row {@code index}, which may be one past
   * its last.
   */
  default Matrix insertRows(MatrixView source, long index, MatrixView inserted) {
    requireNonNull(source, "source");
    requireNonNull(inserted, "inserted");
    Checks.index(index, "index");
    return self().ownMatrix(stream -> Native.matrixInsertRows(stream, source, index, inserted));
  }

  /** Returns a copy of the source without {@code count} rows, from {@code first} on. */
  default Matrix removeRows(MatrixView source, long first, long count) {
    requireNonNull(source, "source");
    Checks.index(first, "first");
    Checks.index(count, "count");
    return self().ownMatrix(stream -> Native.matrixRemoveRows(stream, source, first, count));
  }

  /**
   * Returns a copy of the source with the columns of {@code inserted} before its column {@code index}, which may be one
   * past its last.
   */
  default Matrix insertColumns(MatrixView source, long index, MatrixView inserted) {
    requireNonNull(source, "source");
    requireNonNull(inserted, "inserted");
    Checks.index(index, "index");
    return self().ownMatrix(stream -> Native.matrixInsertColumns(stream, source, index, inserted));
  }

  /** Returns a copy of the source without {@code count} columns, from {@code first} on. */
  default Matrix removeColumns(MatrixView source, long first, long count) {
    requireNonNull(source, "source");
    Checks.index(first, "first");
    Checks.index(count, "count");
    return self().ownMatrix(stream -> Native.matrixRemoveColumns(stream, source, first, count));
  }

  private Scope self() {
    return (Scope) this;
  }
}
