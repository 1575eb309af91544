package dev.belay;

import java.util.Objects;

/**
 * Matrices of the same shape, called items, stacked one below another in a single matrix; see {@link MatrixView#batch}.
 * A view, with nothing to close.
 */
public final class MatrixBatch {
  final Structs.Batch struct;

  private final MatrixView stack;

  MatrixBatch(MatrixView stack, long count, long flags) {
    this.struct = new Structs.Batch(stack.struct, count, flags);
    this.stack = stack;
  }

  /** Returns the number of items. */
  public long count() {
    return struct.count();
  }

  /** Returns a view of one item. */
  public MatrixView get(long index) {
    long rows = stack.rows() / count();
    MatrixView item = stack.sliceRows(Objects.checkIndex(index, count()) * rows, rows);
    return isTransposed() ? item.transpose() : item;
  }

  /** Returns the batch with each item transposed. */
  public MatrixBatch transpose() {
    return new MatrixBatch(stack, count(), struct.flags() ^ Constants.BATCH_TRANSPOSED);
  }

  @Override
  public String toString() {
    long rows = stack.rows() / count();
    boolean transposed = isTransposed();
    return "batch of %d %dx%d %s matrices"
        .formatted(count(), transposed ? stack.columns() : rows, transposed ? rows : stack.columns(), stack.type());
  }

  private boolean isTransposed() {
    return (struct.flags() & Constants.BATCH_TRANSPOSED) != 0;
  }
}
