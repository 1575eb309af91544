package dev.belay;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;

/**
 * A Java array or NIO buffer as one side of a transfer, in either direction. It refers to the array and copies nothing.
 * Its type and length must be those of the other side, and Belay is done with the array when the transfer's call
 * returns.
 */
public final class HostArray {
  /** How many words {@link #pack} writes. */
  static final int WORDS = 6;

  final Object array;
  final boolean isNio;
  final ElementType type;
  final int layout;
  final long offset;
  final long count;

  /** The length of each inner array; 0 for a flat one. */
  final long lineLength;

  private HostArray(Object array, ElementType type, long offset, long count, long lineLength) {
    this(array, type, Constants.ROW_MAJOR, offset, count, lineLength);
  }

  private HostArray(Object array, ElementType type, int layout, long offset, long count, long lineLength) {
    this.array = array;
    this.isNio = array instanceof NioElements;
    this.type = type;
    this.layout = layout;
    this.offset = offset;
    this.count = count;
    this.lineLength = lineLength;
  }

  /** Wraps a flat array. */
  public static HostArray of(byte[] values) {
    return flat(values, ElementType.I8);
  }

  /** Wraps a flat array. */
  public static HostArray of(short[] values) {
    return flat(values, ElementType.I16);
  }

  /** Wraps a flat array. */
  public static HostArray of(int[] values) {
    return flat(values, ElementType.I32);
  }

  /** Wraps a flat array. */
  public static HostArray of(long[] values) {
    return flat(values, ElementType.I64);
  }

  /** Wraps a flat array. */
  public static HostArray of(float[] values) {
    return flat(values, ElementType.F32);
  }

  /** Wraps a flat array. */
  public static HostArray of(double[] values) {
    return flat(values, ElementType.F64);
  }

  /**
   * Wraps the rows that the outer array holds now.
   *
   * @throws ShapeException if their lengths differ
   */
  public static HostArray of(float[][] rows) {
    return nested(rows, ElementType.F32);
  }

  /**
   * Wraps the rows that the outer array holds now.
   *
   * @throws ShapeException if their lengths differ
   */
  public static HostArray of(double[][] rows) {
    return nested(rows, ElementType.F64);
  }

  /** As {@link #of(float[][])}. */
  public static HostArray of(byte[][] rows) {
    return nested(rows, ElementType.I8);
  }

  /** As {@link #of(float[][])}. */
  public static HostArray of(short[][] rows) {
    return nested(rows, ElementType.I16);
  }

  /** As {@link #of(float[][])}. */
  public static HostArray of(int[][] rows) {
    return nested(rows, ElementType.I32);
  }

  /** As {@link #of(float[][])}. */
  public static HostArray of(long[][] rows) {
    return nested(rows, ElementType.I64);
  }

  /**
   * Wraps the elements from a buffer's position to its limit, neither of which a transfer moves. The buffer may be
   * direct or not and of either byte order. Its class gives the element type, so use {@code asFloatBuffer} for a
   * {@code ByteBuffer} that holds floats.
   *
   * @throws IllegalArgumentException for a {@link java.nio.CharBuffer}
   */
  public static HostArray of(Buffer values) {
    Buffer elements = Objects.requireNonNull(values, "values").slice();
    ElementType type = NioElements.typeOf(elements);
    return elements.hasArray()
        ? new HostArray(elements.array(), type, elements.arrayOffset(), elements.capacity(), 0)
        : new HostArray(new NioElements(elements), type, 0, elements.capacity(), 0);
  }

  /** Returns the same array, taken as holding a matrix column by column. Inner arrays are then columns. */
  public HostArray columnMajor() {
    return new HostArray(array, type, Constants.COLUMN_MAJOR, offset, count, lineLength);
  }

  /** Returns {@code length} elements of a flat array, from {@code first} on. */
  public HostArray slice(int first, int length) {
    if (array instanceof Object[]) {
      throw new IllegalArgumentException("only a flat array can be sliced");
    }
    Objects.checkFromIndexSize(first, length, count);
    return new HostArray(array, type, layout, offset + first, length, 0);
  }

  /** Returns this, if a transfer may write to it. */
  HostArray writable() {
    if (array instanceof NioElements elements && elements.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return this;
  }

  /** Writes every field but the array, in the layout of the glue's {@code PackedPart}. */
  void pack(long[] words, int first) {
    System.arraycopy(new long[] {isNio ? 1 : 0, type.code, layout, offset, count, lineLength}, 0, words, first, WORDS);
  }

  /**
   * Java has no unsigned arrays, so the signed one of that width stands in. Other mismatches are left to be refused.
   */
  HostArray carrying(ElementType wanted) {
    boolean standsIn = wanted != type && wanted.carrier() == type;
    return standsIn ? new HostArray(array, wanted, layout, offset, count, lineLength) : this;
  }

  private static HostArray flat(Object values, ElementType type) {
    return new HostArray(values, type, 0, Array.getLength(Objects.requireNonNull(values, "values")), 0);
  }

  private static HostArray nested(Object[] rows, ElementType type) {
    // With its own outer array, what is checked here stays true whatever the caller does next.
    Object[] lines = Objects.requireNonNull(rows, "rows").clone();
    int length = 0;
    for (int i = 0; i < lines.length; i++) {
      if (lines[i] == null) {
        throw new NullPointerException("row " + i + " is null");
      }
      int rowLength = Array.getLength(lines[i]);
      if (i > 0 && rowLength != length) {
        throw new ShapeException(
            "the array is ragged: row %d has %d elements, but row 0 has %d".formatted(i, rowLength, length));
      }
      length = rowLength;
    }
    return new HostArray(lines, type, 0, (long) lines.length * length, length);
  }
}
