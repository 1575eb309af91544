package dev.belay;

/**
 * A sparse matrix: a pattern of stored entries, which never changes, and a column of their {@linkplain #values values},
 * ordered by row and then by column. Make it with {@link Scope#sparseMatrix}. It belongs to the {@link Scope} that made
 * it, and may be closed sooner.
 */
public final class SparseMatrix extends SparseView implements Resource {
  private SparseMatrix(Handle handle, long rows, long columns, MatrixView values) {
    super(handle, 0, rows, columns, values);
  }

  /** Takes over the id, even if that fails. The values get a handle of their own, which is destroyed with it. */
  static SparseMatrix adopt(Scope scope, long id) {
    long valuesId = valuesOf(id);
    Handle handle =
        scope.adopt(
            id,
            own -> {
              Native.sparseMatrixDestroy(own);
              Native.matrixDestroy(valuesId);
            });
    Structs.SparseMatrixInfo info = Native.sparseMatrixGetInfo(id);
    Structs.View column = new Structs.View(valuesId, Constants.VIEW_SLICED, 0, info.entries(), 0, 1);
    MatrixView values = new MatrixView(new Handle(handle, valuesId), ElementType.of(info.type()), column);
    return new SparseMatrix(handle, info.rows(), info.columns(), values);
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }

  private static long valuesOf(long id) {
    try {
      return Native.sparseMatrixValues(id);
    } catch (RuntimeException e) {
      Native.sparseMatrixDestroy(id);
      throw e;
    }
  }
}
