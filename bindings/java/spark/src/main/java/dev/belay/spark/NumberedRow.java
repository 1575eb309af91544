package dev.belay.spark;

import java.io.Serializable;

/** A row of either side, as it is shuffled. Not a record, which Spark's Kryo cannot write. */
final class NumberedRow implements Serializable {
  private static final long serialVersionUID = 1;

  private final long number;

  @SuppressWarnings("serial") // The values of Spark's rows are serialisable.
  private final Object[] values;

  private final int column;
  private final long bytes;

  NumberedRow(long number, Object[] values, int column, long bytes) {
    this.number = number;
    this.values = values;
    this.column = column;
    this.bytes = bytes;
  }

  /** Rises in its side's order. */
  long number() {
    return number;
  }

  Object[] values() {
    return values;
  }

  /** The string to compare; never null. */
  String text() {
    return (String) values[column];
  }

  /** About how much of the heap the values take, the string's characters included. */
  long bytes() {
    return bytes;
  }
}
