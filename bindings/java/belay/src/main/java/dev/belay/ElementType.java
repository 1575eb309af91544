package dev.belay;

import java.util.Locale;

/** The type of an element. An unsigned type travels in the Java array of its width, bit for bit. */
public enum ElementType {
  /** Signed, 8 bits, in a {@code byte[]}. */
  I8(1, Byte.BYTES),
  /** Unsigned, 8 bits, in a {@code byte[]}. */
  U8(2, Byte.BYTES),
  /** Signed, 16 bits, in a {@code short[]}. */
  I16(3, Short.BYTES),
  /** Unsigned, 16 bits, in a {@code short[]}. */
  U16(4, Short.BYTES),
  /** Signed, 32 bits, in an {@code int[]}. */
  I32(5, Integer.BYTES),
  /** Unsigned, 32 bits, in an {@code int[]}. */
  U32(6, Integer.BYTES),
  /** Signed, 64 bits, in a {@code long[]}. */
  I64(7, Long.BYTES),
  /** Unsigned, 64 bits, in a {@code long[]}. */
  U64(8, Long.BYTES),
  /** Java's {@code float}. */
  F32(9, Float.BYTES),
  /** Java's {@code double}. */
  F64(10, Double.BYTES);

  private static final ElementType[] BY_CODE = values();

  final int code;
  private final int bytes;

  ElementType(int code, int bytes) {
    this.code = code;
    this.bytes = bytes;
  }

  static ElementType of(int code) {
    return BY_CODE[code - 1];
  }

  /** Returns the size of one element. */
  public int bytes() {
    return bytes;
  }

  /** Returns the type of the Java array that carries this one. */
  ElementType carrier() {
    return switch (this) {
      case U8 -> I8;
      case U16 -> I16;
      case U32 -> I32;
      case U64 -> I64;
      default -> this;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
