package dev.belay.samples.spark;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.row_number;

import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.apps.align.Comparison;
import dev.belay.apps.align.Labels;
import dev.belay.apps.align.Labels.Label;
import dev.belay.apps.align.Pair;
import dev.belay.spark.FuzzyJoin;
import dev.belay.spark.JoinField;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.StructType;

/**
 * Matches two sides on Spark. The join compares labels, but results are pairs of ids, and an id may have several
 * labels. So each pair of ids is represented by its best match of labels.
 *
 * @param weights one for each field of a label
 */
record SparkAligner(SparkSession spark, Labels left, Labels right, double[] weights) {
  /**
   * Returns the pairs by left id, then best score, then right id. The driver holds one partition of them at a time.
   *
   * @param partners how many pairs each left id keeps, or null for all
   */
  Iterator<Pair> find(Comparison comparison, Integer partners) {
    MatchQuery query = partners == null ? comparison.query() : comparison.query().best(labelsToReach(partners));
    List<JoinField> fields =
        IntStream.range(0, weights.length)
            .mapToObj(i -> JoinField.of("text" + i, "text" + i).weighted(weights[i]))
            .toList();
    Dataset<Row> labelPairs =
        FuzzyJoin.of(query)
            .withNormalization(comparison.normalization())
            .joinRecords(table(left), table(right), fields);
    Dataset<Row> idPairs = keepBest(labelPairs, 1, col("left.owner"), col("right.owner"));
    Dataset<Row> kept = partners == null ? idPairs : keepBest(idPairs, partners, col("left.owner"));
    Iterator<Row> rows =
        kept.orderBy(col("left.owner"), col("score").desc(), col("right.owner"))
            .select("left.index", "right.index", "score")
            .toLocalIterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public Pair next() {
        Row row = rows.next();
        return Pair.of(new Match(row.getInt(0), row.getInt(1), row.getFloat(2)), left, right);
      }
    };
  }

  private Dataset<Row> table(Labels side) {
    List<Row> rows =
        IntStream.range(0, side.labels().size())
            .mapToObj(i -> Stream.concat(Stream.of(i, side.ownerOf(i)), side.labels().get(i).fields().stream()))
            .map(values -> RowFactory.create(values.toArray()))
            .toList();
    String texts = IntStream.range(0, weights.length).mapToObj(i -> ", text" + i + " string").collect(joining());
    return spark.createDataFrame(rows, StructType.fromDDL("index int, owner int" + texts));
  }

  /**
   * Returns how many right labels always include this many distinct ids, assuming that every id has the most labels.
   */
  private int labelsToReach(int ids) {
    long most = Collections.max(right.labels().stream().collect(groupingBy(Label::owner, counting())).values());
    return (int) Math.min(1 + (ids - 1) * most, right.labels().size());
  }

  private static Dataset<Row> keepBest(Dataset<Row> pairs, int count, Column... group) {
    WindowSpec bestFirst =
        Window.partitionBy(group).orderBy(col("score").desc(), col("right.index"), col("left.index"));
    return pairs.withColumn("rank", row_number().over(bestFirst)).where(col("rank").leq(count)).drop("rank");
  }
}
