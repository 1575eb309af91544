package dev.belay;

import java.util.Arrays;
import java.util.Objects;

/**
 * One field of the records that {@link Scope#matchRecords} compares: a string for each record of either side, with a
 * metric and a weight. A string with no tokens means that the record lacks the field. Immutable.
 */
public final class RecordField {
  /** The code that tells the C API to use the query's metric. */
  private static final int OF_QUERY = 0;

  private final StringSet left;
  private final StringSet right;
  private final int metric;
  private final double weight;

  private RecordField(StringSet left, StringSet right, int metric, double weight) {
    this.left = Objects.requireNonNull(left, "left");
    this.right = Objects.requireNonNull(right, "right");
    this.metric = metric;
    this.weight = weight;
  }

  /** Returns a field of weight 1 that is compared by the query's metric. */
  public static RecordField of(StringSet left, StringSet right) {
    return new RecordField(left, right, OF_QUERY, 1);
  }

  /** Returns a field of weight 1 with a metric of its own. */
  public static RecordField of(StringSet left, StringSet right, Similarity metric) {
    return new RecordField(left, right, Objects.requireNonNull(metric, "metric").code, 1);
  }

  /** As {@link #of(StringSet, StringSet)}, for matching a set of records against itself. */
  public static RecordField of(StringSet set) {
    return of(Objects.requireNonNull(set, "set"), set);
  }

  /** As {@link #of(StringSet, StringSet, Similarity)}, for matching a set of records against itself. */
  public static RecordField of(StringSet set, Similarity metric) {
    return of(Objects.requireNonNull(set, "set"), set, metric);
  }

  /** Returns a copy with this weight, which matching refuses unless it is from 1e-9 to 1e9. */
  public RecordField weighted(double newWeight) {
    return new RecordField(left, right, metric, newWeight);
  }

  static long[] pack(RecordField[] fields) {
    return Structs.RecordField.pack(Arrays.stream(fields).map(RecordField::struct).toArray(Structs.RecordField[]::new));
  }

  private Structs.RecordField struct() {
    return new Structs.RecordField(left.id, right.id, weight, metric);
  }
}
