package dev.belay.spark;

import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Similarity;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Joins two Datasets on the similarity of a string column of each, or of several. Immutable.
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
  private static final int MAX_FIELDS = 64;
  private static final List<Similarity> EDIT_METRICS =
      List.of(Similarity.levenshtein(), Similarity.osa(), Similarity.indel());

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
   * @throws IllegalArgumentException if the threshold is not from 0 to 1; if the query has a {@link
   *     MatchQuery#withMaxMatches limit}, which no single task could enforce; or for {@link Similarity#ngramCosine},
   *     whose weights no single task could know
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
    requireLocal(query.similarity());
    if (query.maxEdits().isPresent() && !EDIT_METRICS.contains(query.similarity())) {
      throw new IllegalArgumentException("withinEdits needs a metric that counts edits, not " + query.similarity());
    }
    return new FuzzyJoin(query, Normalization.none());
  }

  /** Returns a copy that normalises both sides' strings to compare them. The result has the original strings. */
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
    return join(left, right, List.of(JoinField.of(leftColumn, rightColumn)), false);
  }

  /**
   * As {@link #join}, for records, with the pairs and scores of {@link dev.belay.Scope#matchRecords}. A score is the
   * weighted mean over the fields that both rows have; a null or blank string is a missing field.
   *
   * @throws IllegalArgumentException as {@link #join} and {@link #of} do, if there are not 1 to 64 fields, or if the
   *     query limits edits
   */
  public Dataset<Row> joinRecords(Dataset<?> left, Dataset<?> right, List<JoinField> fields) {
    List<JoinField> all = List.copyOf(Objects.requireNonNull(fields, "fields"));
    if (all.isEmpty() || all.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "there are %d fields, but a record has 1 to %d".formatted(all.size(), MAX_FIELDS));
    }
    if (query.maxEdits().isPresent()) {
      throw new IllegalArgumentException("withinEdits applies to strings, and not to records");
    }
    all.forEach(field -> requireLocal(field.metric));
    return join(left, right, all, true);
  }

  private Dataset<Row> join(Dataset<?> left, Dataset<?> right, List<JoinField> fields, boolean asRecords) {
    JoinPlan.Side leftSide = side("left", left, fields.stream().map(field -> field.leftColumn));
    JoinPlan.Side rightSide = side("right", right, fields.stream().map(field -> field.rightColumn));
    StructType schema =
        new StructType()
            .add("left", left.schema(), false)
            .add("right", right.schema(), false)
            .add("score", DataTypes.FloatType, false);
    SparkSession session = left.sparkSession();
    Comparison comparison = new Comparison(query, normalization, asRecords ? fields : List.of());
    JoinPlan plan = new JoinPlan(comparison, Settings.of(session));
    return session.createDataFrame(plan.join(leftSide, rightSide), schema);
  }

  @Override
  public String toString() {
    return "FuzzyJoin (" + query + "; normalisation: " + normalization + ")";
  }

  private static void requireLocal(Similarity metric) {
    if (Similarity.ngramCosine().equals(metric)) {
      throw new IllegalArgumentException(
          "the n-gram cosine takes its weights from all the strings, and a task on Spark sees only a block of them");
    }
  }

  private static JoinPlan.Side side(String name, Dataset<?> rows, Stream<String> columns) {
    if (Objects.requireNonNull(rows, name).isStreaming()) {
      throw new IllegalArgumentException("the " + name + " side is streaming; join its batches in foreachBatch");
    }
    return new JoinPlan.Side(rows.toDF(), columns.mapToInt(column -> indexOf(name, rows, column)).toArray());
  }

  private static int indexOf(String name, Dataset<?> rows, String column) {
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
    return index;
  }
}
