package dev.belay.spark;

import dev.belay.RecordField;
import dev.belay.Similarity;
import dev.belay.StringSet;
import java.io.Serializable;
import java.util.Objects;

/** One field of {@link FuzzyJoin#joinRecords}: a column of either side, with a metric and a weight. Immutable. */
public final class JoinField implements Serializable {
  private static final long serialVersionUID = 1;
  private static final double MIN_WEIGHT = 1e-9;
  private static final double MAX_WEIGHT = 1e9;

  final String leftColumn;
  final String rightColumn;

  /** Null for the query's metric. */
  final Similarity metric;

  private final double weight;

  private JoinField(String leftColumn, String rightColumn, Similarity metric, double weight) {
    this.leftColumn = Objects.requireNonNull(leftColumn, "leftColumn");
    this.rightColumn = Objects.requireNonNull(rightColumn, "rightColumn");
    this.metric = metric;
    this.weight = weight;
  }

  /** Returns a field of weight 1 that is compared by the query's metric. */
  public static JoinField of(String leftColumn, String rightColumn) {
    return new JoinField(leftColumn, rightColumn, null, 1);
  }

  /** Returns a field of weight 1 with a metric of its own. */
  public static JoinField of(String leftColumn, String rightColumn, Similarity metric) {
    return new JoinField(leftColumn, rightColumn, Objects.requireNonNull(metric, "metric"), 1);
  }

  /** Returns a copy with this weight, which must be from 1e-9 to 1e9. */
  public JoinField weighted(double newWeight) {
    if (!(newWeight >= MIN_WEIGHT && newWeight <= MAX_WEIGHT)) {
      throw new IllegalArgumentException(
          "the weight of '" + leftColumn + "' must be from 1e-9 to 1e9, not " + newWeight);
    }
    return new JoinField(leftColumn, rightColumn, metric, newWeight);
  }

  RecordField between(StringSet left, StringSet right) {
    return (metric == null ? RecordField.of(left, right) : RecordField.of(left, right, metric)).weighted(weight);
  }
}
