package dev.belay;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** The checks that the C API cannot make: of nulls, negative sizes, the length of Java's arrays and interrupts. */
final class Checks {
  /** A little below {@link Integer#MAX_VALUE}, which some JVMs refuse. */
  static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private Checks() {}

  static long positive(long value, String what) {
    if (value <= 0) {
      throw new IllegalArgumentException(what + " must be positive, but is " + value);
    }
    return value;
  }

  static long size(long value, String what) {
    if (value < 0) {
      throw new IllegalArgumentException(what + " is negative: " + value);
    }
    return value;
  }

  static long index(long value, String what) {
    if (value < 0) {
      throw new IndexOutOfBoundsException(what + " is negative: " + value);
    }
    return value;
  }

  /** Returns each number's raw bits, which is how the glue takes doubles. */
  static long[] bits(double[] values) {
    return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
  }

  static void operands(Object left, Object right) {
    Objects.requireNonNull(left, "left");
    Objects.requireNonNull(right, "right");
  }

  /** Refuses an array that holds a null. The message names it by {@code what} and its index. */
  static <T> T[] elements(T[] all, String what) {
    for (int i = 0; i < all.length; i++) {
      if (all[i] == null) {
        throw new NullPointerException(what + " " + i + " is null");
      }
    }
    return all;
  }

  /** For a count that the C API gives in 64 bits, and the Java API in 32. */
  static int count(long value, String what) {
    if (value > Integer.MAX_VALUE) {
      throw new LimitException("%d %s are more than Java's limit of %d".formatted(value, what, Integer.MAX_VALUE));
    }
    return (int) value;
  }

  /** Matching refuses even to start on an interrupted thread. The flag stays set. */
  static void notInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the thread was interrupted while matching");
    }
  }

  static int arrayLength(long count) {
    if (count > MAX_ARRAY_LENGTH) {
      throw new LimitException(count + " elements do not fit one Java array; take them a slice at a time");
    }
    return (int) count;
  }
}
