package dev.belay;

import java.util.Locale;

/** The type of an element. An unsigned type is transferred bit for bit in the signed Java array of its width. */
public enum ElementType {
  /** Signed, 8 bits, in a {@code byte[]}. */
  I8(Constants.I8, Byte.BYTES),
  /** Unsigned, 8 bits, in a {@code byte[]}. */
  U8(Constants.U8, Byte.BYTES),
  /** Signed, 16 bits, in a {@code short[]}. */
  I16(Constants.I16, Short.BYTES),
  /** Unsigned, 16 bits, in a {@code short[]}. */
  U16(Constants.U16, Short.BYTES),
  /** Signed, 32 bits, in an {@code int[]}. */
  I32(Constants.I32, Integer.BYTES),
  /** Unsigned, 32 bits, in an {@code int[]}. */
  U32(Constants.U32, Integer.BYTES),
  /** Signed, 64 bits, in a {@code long[]}. */
  I64(Constants.I64, Long.BYTES),
  /** Unsigned, 64 bits, in a {@code long[]}. */
  U64(Constants.U64, Long.BYTES),
  /** Java's {@code float}. */
  F32(Constants.F32, Float.BYTES),
  /** Java's {@code double}. */
  F64(Constants.F64, Double.BYTES),
  /**
   * IEEE 754's binary16, in a {@code float[]}, or bit for bit in a {@code short[]}. It is only a storage format:
   * arithmetic is done in f32, and the result is rounded once.
   */
  F16(Constants.F16, Short.BYTES),
  /**
   * bfloat16: the upper 16 bits of a {@code float}, with the same range and 8 bits of precision. Otherwise as
   * {@link #F16}.
   */
  BF16(Constants.BF16, Short.BYTES);

  // A switch over these is an expression with no default, so that a new type does not compile until each handles it.

  private static final ElementType[] ALL = values();

  final int code;
  private final int bytes;

  ElementType(int code, int bytes) {
    this.code = code;
    this.bytes = bytes;
  }

  static ElementType of(int code) {
    for (ElementType each : ALL) {
      if (each.code == code) {
        return each;
      }
    }
    throw new BelayException("the native library gave the unknown element type " + code);
  }

  /** Returns the size of one element in bytes. */
  public int bytes() {
    return bytes;
  }

  /** Returns the type of the Java array that carries this one. */
  ElementType carrier() {
    return switch (this) {
      case I8, U8 -> I8;
      case I16, U16, F16, BF16 -> I16;
      case I32, U32 -> I32;
      case I64, U64 -> I64;
      case F32, F64 -> this;
    };
  }

  boolean isShortFloat() {
    return this == F16 || this == BF16;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
