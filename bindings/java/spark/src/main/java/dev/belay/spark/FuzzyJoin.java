package dev.belay.spark;

import dev.belay.MatchQuery;
import dev.belay.Normalization;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Joins two Datasets on the similarity of a string column of each. Immutable.
 *
 * <pre>{@code
 * Dataset<Row> pairs =
 *     FuzzyJoin.of(Similarity.jaroWinkler().atLeast(0.9).best(3))
 *         .withNormalization(Normalization.words())
 *         .join(customers, "name", register, "company");
 * pairs.select("left.id", "right.id", "score").show();
 * }</pre>
 *
 * <p>The pairs and scores are those that {@link dev.belay.Scope#match} gives for the two columns. The sides are
 * compared a block at a time, so either may exceed an executor's memory. A task works on the GPU that Spark assigned to
 * it, else on the CPU. The session's settings {@code spark.belay.device}, {@code spark.belay.blockRows} and {@code
 * spark.belay.blockBytes} change the device and the size of a block.
 */
public final class FuzzyJoin {
  private final MatchQuery query;
  private final Normalization normalization;

  private FuzzyJoin(MatchQuery query, Normalization normalization) {
    this.query = query;
    this.normalization = normalization;
  }

  /**
   * Returns a join that compares strings as they are written. Ties among a left row's best matches go to the row that
   * comes first in the right Dataset.
   *
   * @throws IllegalArgumentException if the threshold is not from 0 to 1, or the query has a {@link
   *     MatchQuery#withMaxMatches limit}, which no single task could enforce
   */
  public static FuzzyJoin of(MatchQuery query) {
    double threshold = Objects.requireNonNull(query, "query").threshold();
    if (!(threshold >= 0 && threshold <= 1)) {
      throw new IllegalArgumentException("the threshold must be from 0 to 1, not " + threshold);
    }
    if (query.maxMatches() != 0) {
      throw new IllegalArgumentException(
          "a join on Spark has no limit on matches; leave out withMaxMatches, and limit the result instead");
    }
    return new FuzzyJoin(query, Normalization.none());
  }

  /** Returns a copy that normalises both sides' strings to compare them. The result has them as they were. */
  public FuzzyJoin withNormalization(Normalization newNormalization) {
    return new FuzzyJoin(query, Objects.requireNonNull(newNormalization, "normalization"));
  }

  /**
   * Returns a row for each match, in no particular order, with three columns: the structs {@code left} and {@code
   * right}, which hold the two rows whole, and the float {@code score}. A row whose string is null matches nothing.
   * Nothing is compared until an action asks for the result.
   *
   * @param leftColumn the top-level column of {@code left} to compare, named exactly as in its schema
   * @param rightColumn the same for {@code right}
   * @throws IllegalArgumentException if a column is missing, ambiguous or not of strings, if a side is streaming, or if
   *     a setting is invalid
   */
  public Dataset<Row> join(Dataset<?> left, String leftColumn, Dataset<?> right, String rightColumn) {
    JoinPlan.Side leftSide = side("left", left, leftColumn);
    JoinPlan.Side rightSide = side("right", right, rightColumn);
    StructType schema =
        new StructType()
            .add("left", left.schema(), false)
            .add("right", right.schema(), false)
            .add("score", DataTypes.FloatType, false);
    SparkSession session = left.sparkSession();
    JoinPlan plan = new JoinPlan(query, normalization, Settings.of(session));
    return session.createDataFrame(plan.join(leftSide, rightSide), schema);
  }

  @Override
  public String toString() {
    return "FuzzyJoin (" + query + "; normalisation: " + normalization + ")";
  }

  private static JoinPlan.Side side(String name, Dataset<?> rows, String column) {
    if (Objects.requireNonNull(rows, name).isStreaming()) {
      throw new IllegalArgumentException("the " + name + " side is streaming; join its batches in foreachBatch");
    }
    Objects.requireNonNull(column, name + "Column");
    List<String> columns = Arrays.asList(rows.columns());
    int count = Collections.frequency(columns, column);
    if (count != 1) {
      throw new IllegalArgumentException(
          "the %s side has %s named '%s'; its columns are %s"
              .formatted(name, count == 0 ? "no column" : count + " columns", column, columns));
    }
    int index = columns.indexOf(column);
    DataType type = rows.schema().fields()[index].dataType();
    if (!(type instanceof StringType)) {
      throw new IllegalArgumentException(
          "the %s side's column '%s' is of type %s; cast it to string".formatted(name, column, type.simpleString()));
    }
    return new JoinPlan.Side(rows.toDF(), index);
  }
}
