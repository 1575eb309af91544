package dev.belay;

import java.util.Objects;

/**
 * Typed elements on a device: a matrix, a buffer, or a view of either.
 *
 * <p>Reading waits for the work that produces the elements, on whichever stream. A matrix is read row by row unless the
 * host array says otherwise. Nothing is ever converted: another type gives an {@link ElementTypeException}.
 */
public abstract sealed class DeviceArray extends DeviceObject permits BufferView, MatrixView {
  private final ElementType type;

  DeviceArray(Handle handle, ElementType type) {
    super(handle);
    this.type = type;
  }

  /** Returns the type of the elements. */
  public final ElementType type() {
    return type;
  }

  /** Returns the number of elements. */
  public abstract long size();

  /** Copies all elements into an existing array of the same size. */
  public final void read(HostArray target) {
    HostArray sink = Objects.requireNonNull(target, "target").writable().carrying(type);
    MemoryRetry.run(() -> download(sink));
  }

  /** Returns the elements, which must be i8 or u8, in a new array. */
  public final byte[] toByteArray() {
    byte[] values = new byte[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i16 or u16, in a new array. */
  public final short[] toShortArray() {
    short[] values = new short[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i32 or u32, in a new array. */
  public final int[] toIntArray() {
    int[] values = new int[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i64 or u64, in a new array. */
  public final long[] toLongArray() {
    long[] values = new long[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f32, in a new array. */
  public final float[] toFloatArray() {
    float[] values = new float[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f64, in a new array. */
  public final double[] toDoubleArray() {
    double[] values = new double[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns a new matrix handle. */
  abstract long reshape(long rows, long columns);

  abstract void download(HostArray sink);

  abstract void upload(DeviceStream stream, HostArray source);
}
