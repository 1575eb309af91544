package dev.belay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values in a {@code toString}: all of a small array, and the edges of a large one. */
final class Preview {
  private static final int EDGE = 3;
  private static final String GAP = "...";

  private Preview() {}

  static String of(BufferView buffer) {
    try {
      return ": " + edges(buffer.size(), (first, count) -> texts(buffer.slice(first, count)));
    } catch (BelayException e) {
      return unreadable(e);
    }
  }

  static String of(MatrixView matrix) {
    try {
      List<String> rows = edges(matrix.size() == 0 ? 0 : matrix.rows(), (first, count) -> rows(matrix, first, count));
      return rows.isEmpty() ? "" : ":\n  " + String.join("\n  ", rows);
    } catch (BelayException e) {
      return unreadable(e);
    }
  }

  private static Stream<String> rows(MatrixView matrix, long first, int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> matrix.sliceRows(first + index, 1))
        .map(row -> edges(row.columns(), (from, length) -> texts(row.sliceColumns(from, length))).toString());
  }

  /** Returns the texts of all of a few items, else of the first and last few with a gap between. */
  private static List<String> edges(long size, BiFunction<Long, Integer, Stream<String>> texts) {
    if (size <= 2 * EDGE) {
      return texts.apply(0L, (int) size).toList();
    }
    List<String> shown = new ArrayList<>(texts.apply(0L, EDGE).toList());
    shown.add(GAP);
    shown.addAll(texts.apply(size - EDGE, EDGE).toList());
    return shown;
  }

  private static Stream<String> texts(DeviceArray few) {
    if (few.type() == ElementType.F32) {
      float[] values = few.toFloatArray();
      return IntStream.range(0, values.length).mapToObj(index -> Float.toString(values[index]));
    }
    if (few.type() == ElementType.F64) {
      return Arrays.stream(few.toDoubleArray()).mapToObj(Double::toString);
    }
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * few.type().bytes());
    boolean signed = few.type() == few.type().carrier();
    return Arrays.stream(integers(few))
        .mapToObj(value -> signed ? Long.toString(value) : Long.toUnsignedString(value & mask));
  }

  private static long[] integers(DeviceArray few) {
    IntStream indices = IntStream.range(0, (int) few.size());
    return switch (few.type().carrier()) {
      case I8 -> {
        byte[] values = few.toByteArray();
        yield indices.mapToLong(index -> values[index]).toArray();
      }
      case I16 -> {
        short[] values = few.toShortArray();
        yield indices.mapToLong(index -> values[index]).toArray();
      }
      case I32 -> Arrays.stream(few.toIntArray()).asLongStream().toArray();
      default -> few.toLongArray();
    };
  }

  private static String unreadable(BelayException cause) {
    return cause instanceof ClosedException ? " (closed)" : " (" + cause.getMessage() + ")";
  }
}
