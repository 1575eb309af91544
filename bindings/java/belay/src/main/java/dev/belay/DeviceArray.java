package dev.belay;

import java.util.Objects;

/**
 * Typed elements on a device: a matrix, a buffer, or a view of either.
 *
 * <p>Reading waits for the work that produces the elements, on whichever stream. A matrix is read row by row unless the
 * host array says otherwise. Only f16 and bf16 are converted, from and to floats. Any other mismatch of types gives an
 * {@link ElementTypeException}.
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
    requireCarrier(ElementType.I8);
    byte[] values = new byte[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i16 or u16, or the bits of f16 or bf16, in a new array. */
  public final short[] toShortArray() {
    requireCarrier(ElementType.I16);
    short[] values = new short[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i32 or u32, in a new array. */
  public final int[] toIntArray() {
    requireCarrier(ElementType.I32);
    int[] values = new int[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be i64 or u64, in a new array. */
  public final long[] toLongArray() {
    requireCarrier(ElementType.I64);
    long[] values = new long[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f32, f16 or bf16, in a new array. */
  public final float[] toFloatArray() {
    requireFloats();
    float[] values = new float[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Returns the elements, which must be f64, in a new array. */
  public final double[] toDoubleArray() {
    requireCarrier(ElementType.F64);
    double[] values = new double[Checks.arrayLength(size())];
    read(HostArray.of(values));
    return values;
  }

  /** Refuses a wrong type before the Java array is allocated, since that could exhaust the heap. */
  final void requireCarrier(ElementType carrier) {
    if (type.carrier() != carrier) {
      throw new ElementTypeException("the elements are %s, not %s; a transfer never converts".formatted(type, carrier));
    }
  }

  final void requireFloats() {
    if (!type.isShortFloat()) {
      requireCarrier(ElementType.F32);
    }
  }

  /** Returns a new matrix handle. */
  abstract long reshape(long rows, long columns);

  abstract void download(HostArray sink);

  abstract void upload(DeviceStream stream, HostArray source);
}
