package dev.belay;

/**
 * A typed, two-dimensional array on a device. It belongs to the {@link Scope} that made it, and may be closed sooner.
 */
public final class Matrix extends MatrixView implements Resource {
  Matrix(Handle handle, ElementType type, long rows, long columns) {
    super(handle, type, rows, columns);
  }

  @Override
  public void close() {
    handle.claim.release();
  }
}
