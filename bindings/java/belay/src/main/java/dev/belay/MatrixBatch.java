package dev.belay;

import java.util.Objects;

/** Matrices of one shape, stacked in the rows of one; see {@link MatrixView#batch}. A view, with nothing to close. */
public final class MatrixBatch {
  // The glue reads these fields.
  private final MatrixView stack;
  private final long count;
  private final boolean transposed;

  MatrixBatch(MatrixView stack, long count, boolean transposed) {
    this.stack = stack;
    this.count = count;
    this.transposed = transposed;
  }

  /** Returns the number of items. */
  public long count() {
    return count;
  }

  /** Returns a view of one item. */
  public MatrixView get(long index) {
    long rows = stack.rows() / count;
    MatrixView item = stack.sliceRows(Objects.checkIndex(index, count) * rows, rows);
    return transposed ? item.transpose() : item;
  }

  /** Returns the batch with each item transposed. */
  public MatrixBatch transpose() {
    return new MatrixBatch(stack, count, !transposed);
  }

  @Override
  public String toString() {
    long rows = stack.rows() / count;
    return "batch of %d %dx%d %s matrices"
        .formatted(count, transposed ? stack.columns() : rows, transposed ? rows : stack.columns(), stack.type());
  }
}
