package dev.belay;

/**
 * A typed, two-dimensional array on a device. It belongs to the {@link Scope} that made it, and may be closed sooner.
 */
public final class Matrix extends MatrixView implements Resource {
  Matrix(Handle handle, ElementType type, long rows, long columns) {
    super(handle, type, new Structs.View(handle.id, Constants.VIEW_SLICED, 0, rows, 0, columns));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }
}
