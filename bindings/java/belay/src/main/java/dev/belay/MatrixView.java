package dev.belay;

/**
 * A matrix, or a rectangle of one, perhaps transposed. A view copies nothing, has nothing to close, and works while its
 * matrix is open. Writing to a view writes to the matrix.
 */
public sealed class MatrixView extends DeviceArray implements Expr, MatrixOperand permits Matrix {
  /** A rectangle of the matrix, and whether it is then transposed. */
  final Structs.View struct;

  MatrixView(Handle handle, ElementType type, Structs.View struct) {
    super(handle, type);
    this.struct = struct;
  }

  /** Returns the number of rows. */
  @Override
  public final long rows() {
    return isTransposed() ? struct.columns() : struct.rows();
  }

  /** Returns the number of columns. */
  @Override
  public final long columns() {
    return isTransposed() ? struct.rows() : struct.columns();
  }

  @Override
  public final long size() {
    return struct.rows() * struct.columns();
  }

  /** Returns a view with rows and columns exchanged. */
  @Override
  public final MatrixView transpose() {
    long flags = struct.flags() ^ Constants.VIEW_TRANSPOSED;
    return with(new Structs.View(id, flags, struct.firstRow(), struct.rows(), struct.firstColumn(), struct.columns()));
  }

  /** Returns a view of {@code count} rows, from {@code first} on. */
  public final MatrixView sliceRows(long first, long count) {
    return with(Native.viewSliceRows(this, Checks.index(first, "first"), Checks.index(count, "count")));
  }

  /** Returns a view of {@code count} columns, from {@code first} on. */
  public final MatrixView sliceColumns(long first, long count) {
    return with(Native.viewSliceColumns(this, Checks.index(first, "first"), Checks.index(count, "count")));
  }

  /**
   * Returns this view as a stack of {@code count} matrices of one shape, for a batched product.
   *
   * @throws ShapeException if the rows do not split evenly
   */
  public final MatrixBatch batch(long count) {
    if (rows() % Checks.positive(count, "count") != 0) {
      throw new ShapeException("batch: %d rows do not split into %d equal items".formatted(rows(), count));
    }
    return new MatrixBatch(this, count, 0);
  }

  /** Returns one element, of any type. Each call is a separate transfer, so use {@link #read} for many. */
  public final double get(long row, long column) {
    Checks.index(row, "row");
    Checks.index(column, "column");
    return MemoryRetry.call(() -> Native.matrixGet(this, row, column));
  }

  /** Returns the element of a 1 x 1 matrix, such as a reduction gives. */
  public final double toDouble() {
    if (size() != 1) {
      throw new ShapeException("toDouble: the matrix is %dx%d, not 1x1".formatted(rows(), columns()));
    }
    return get(0, 0);
  }

  /** Returns the elements, which must be i32 or u32, as an array of rows. */
  public final int[][] toIntRows() {
    requireCarrier(ElementType.I32);
    int[][] values = new int[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i64 or u64, as an array of rows. */
  public final long[][] toLongRows() {
    requireCarrier(ElementType.I64);
    long[][] values = new long[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f32, f16 or bf16, as an array of rows. */
  public final float[][] toFloatRows() {
    requireFloats();
    float[][] values = new float[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f64, as an array of rows. */
  public final double[][] toDoubleRows() {
    requireCarrier(ElementType.F64);
    double[][] values = new double[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the shape, type, device and the values in the corners. It waits for those values, and never throws. */
  @Override
  public final String toString() {
    return "%dx%d %s matrix on %s%s".formatted(rows(), columns(), type(), context().device().id(), Preview.of(this));
  }

  @Override
  final long reshape(long rows, long columns) {
    return Native.matrixReshape(this, rows, columns);
  }

  @Override
  final void download(HostArray sink) {
    Native.matrixRead(this, sink);
  }

  @Override
  final void upload(DeviceStream stream, HostArray source) {
    Native.matrixWrite(stream, this, source);
  }

  /** Returns the views as an array of {@code belay_view}. */
  static long[] pack(MatrixView[] views) {
    long[] words = new long[Math.multiplyExact(Structs.View.WORDS, views.length)];
    for (int i = 0; i < views.length; i++) {
      views[i].struct.pack(words, Structs.View.WORDS * i);
    }
    return words;
  }

  private boolean isTransposed() {
    return (struct.flags() & Constants.VIEW_TRANSPOSED) != 0;
  }

  private MatrixView with(Structs.View other) {
    return new MatrixView(handle, type(), other);
  }
}
