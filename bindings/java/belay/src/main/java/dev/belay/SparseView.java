package dev.belay;

/**
 * A {@link SparseMatrix}, perhaps transposed. A view copies nothing, has nothing to close, and works while its matrix
 * is open. Its entries keep the matrix's order.
 */
public sealed class SparseView extends DeviceObject implements MatrixOperand permits SparseMatrix {
  final Structs.SparseView struct;

  private final long rows;
  private final long columns;
  private final MatrixView values;

  SparseView(Handle handle, long flags, long rows, long columns, MatrixView values) {
    super(handle);
    this.struct = new Structs.SparseView(handle.id, flags);
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  @Override
  public final long rows() {
    return rows;
  }

  @Override
  public final long columns() {
    return columns;
  }

  @Override
  public final ElementType type() {
    return values.type();
  }

  /** Returns the number of entries, including those whose value is 0. */
  public final long entryCount() {
    return values.rows();
  }

  /** Returns a view of the entries' values, as a column. Writing to it changes the sparse matrix. */
  public final MatrixView values() {
    return values;
  }

  @Override
  public final SparseView transpose() {
    return new SparseView(handle, struct.flags() ^ Constants.SPARSE_TRANSPOSED, columns, rows, values);
  }

  @Override
  public final String toString() {
    return "%dx%d sparse %s matrix of %d entries on %s"
        .formatted(rows, columns, type(), entryCount(), context().device().id());
  }
}
