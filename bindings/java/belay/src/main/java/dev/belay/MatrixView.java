package dev.belay;

/**
 * A matrix, or a rectangle of one, perhaps transposed. A view copies nothing, has nothing to close, and works while its
 * matrix is open. Writing to a view writes to the matrix.
 */
public sealed class MatrixView extends DeviceArray implements Expr permits Matrix {
  static final int WORDS = 6;

  // The glue reads these fields: a rectangle of the matrix, and whether it is then transposed.
  private final long firstRow;
  private final long rowCount;
  private final long firstColumn;
  private final long columnCount;
  private final boolean transposed;

  MatrixView(Handle handle, ElementType type, long rows, long columns) {
    this(handle, type, new long[] {0, rows, 0, columns}, false);
  }

  private MatrixView(Handle handle, ElementType type, long[] rectangle, boolean transposed) {
    super(handle, type);
    this.firstRow = rectangle[0];
    this.rowCount = rectangle[1];
    this.firstColumn = rectangle[2];
    this.columnCount = rectangle[3];
    this.transposed = transposed;
  }

  /** Returns the number of rows. */
  public final long rows() {
    return transposed ? columnCount : rowCount;
  }

  /** Returns the number of columns. */
  public final long columns() {
    return transposed ? rowCount : columnCount;
  }

  @Override
  public final long size() {
    return rowCount * columnCount;
  }

  /** Returns a view with rows and columns exchanged. */
  public final MatrixView transpose() {
    return new MatrixView(handle, type(), new long[] {firstRow, rowCount, firstColumn, columnCount}, !transposed);
  }

  /** Returns a view of {@code count} rows, from {@code first} on. */
  public final MatrixView sliceRows(long first, long count) {
    long[] rectangle = Native.viewSliceRows(this, Checks.index(first, "first"), Checks.index(count, "count"));
    return new MatrixView(handle, type(), rectangle, transposed);
  }

  /** Returns a view of {@code count} columns, from {@code first} on. */
  public final MatrixView sliceColumns(long first, long count) {
    long[] rectangle = Native.viewSliceColumns(this, Checks.index(first, "first"), Checks.index(count, "count"));
    return new MatrixView(handle, type(), rectangle, transposed);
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
    return new MatrixBatch(this, count, false);
  }

  /** Returns one element, of any type. Each call crosses the bus, so fetch many with {@link #read}. */
  public final double get(long row, long column) {
    return Native.matrixGet(this, Checks.index(row, "row"), Checks.index(column, "column"));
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
    int[][] values = new int[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i64 or u64, as an array of rows. */
  public final long[][] toLongRows() {
    long[][] values = new long[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f32, as an array of rows. */
  public final float[][] toFloatRows() {
    float[][] values = new float[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f64, as an array of rows. */
  public final double[][] toDoubleRows() {
    double[][] values = new double[Checks.arrayLength(rows())][Checks.arrayLength(columns())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the shape, type, device and the values in the corners, for which it waits. It never throws. */
  @Override
  public final String toString() {
    return "%dx%d %s matrix on %s%s".formatted(rows(), columns(), type(), context().device().id(), Preview.of(this));
  }

  /** Writes the members of a {@code belay_view}. */
  final void pack(long[] words, int first) {
    words[first] = handle.id;
    words[first + 1] = transposed ? 3 : 1;
    words[first + 2] = firstRow;
    words[first + 3] = rowCount;
    words[first + 4] = firstColumn;
    words[first + 5] = columnCount;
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
}
