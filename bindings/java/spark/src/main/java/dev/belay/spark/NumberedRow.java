package dev.belay.spark;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A row of either side, as it is shuffled. Not a record, which Spark's Kryo cannot write. */
final class NumberedRow implements Serializable {
  private static final long serialVersionUID = 1;

  private final long number;

  @SuppressWarnings("serial") // The values of Spark's rows are serialisable.
  private final Object[] values;

  private final int[] columns;
  private final long bytes;

  NumberedRow(long number, Object[] values, int[] columns, long bytes) {
    this.number = number;
    this.values = values;
    this.columns = columns;
    this.bytes = bytes;
  }

  /** Increases with the row's position in its side. */
  long number() {
    return number;
  }

  Object[] values() {
    return values;
  }

  /** One of the strings to compare; empty for a null. */
  String text(int field) {
    return Objects.toString(values[columns[field]], "");
  }

  /** Equal for two rows exactly if all their strings to compare are. */
  String key() {
    if (columns.length == 1) {
      return text(0);
    }
    return IntStream.range(0, columns.length)
        .mapToObj(this::text)
        .map(text -> text.length() + ":" + text)
        .collect(joining());
  }

  /** Returns a row of the strings to compare alone, with no number of its own. */
  NumberedRow texts(ToLongFunction<Object> measure) {
    int[] all = IntStream.range(0, columns.length).toArray();
    Object[] texts = IntStream.of(all).mapToObj(this::text).toArray();
    return new NumberedRow(0, texts, all, measure.applyAsLong(texts));
  }

  /** About how much of the heap the values take, the strings' characters included. */
  long bytes() {
    return bytes;
  }
}
