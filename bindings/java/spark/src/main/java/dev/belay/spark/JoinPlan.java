package dev.belay.spark;

import dev.belay.Context;
import dev.belay.Scope;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.SizeEstimator;
import org.apache.spark.util.TaskCompletionListener;

/**
 * A join as Spark's stages.
 *
 * <ol>
 *   <li>A shuffle hash-partitions each side's rows, whole, into stripes. That puts them on disk, and spreads the work
 *       however the input was partitioned.
 *   <li>One task takes each pair of stripes. It reads the left one block by block, and for each block reads the right
 *       one block by block again, so it holds only the current blocks.
 *   <li>For the best k, the left side's distinct strings stand in for its rows. Each string's lists are merged two at a
 *       time, keeping k, and the final list is copied to every row that has the string.
 * </ol>
 *
 * <p>A partition that is computed again may come in another order, and so get other row numbers, and Spark may mix the
 * outputs of the two attempts. So rows are routed and grouped by their strings alone, and numbers only break ties.
 */
record JoinPlan(Comparison comparison, Settings settings) implements Serializable {
  /**
   * A row's number is its partition's index, then this many bits for its position there. So the numbers are in order,
   * and no partition has to be counted first.
   */
  private static final int PLACE_BITS = 32;

  /** A Dataset, and the indices of the columns to compare. */
  record Side(Dataset<Row> rows, int[] columns) {}

  JavaRDD<Row> join(Side left, Side right) {
    JavaRDD<RowMatches> found =
        comparison.query().bestCount() == 0
            ? match(stripe(left), stripe(right))
            : matchBest(stripe(left), stripe(right));
    return found.flatMap(JoinPlan::rows);
  }

  private int stripes() {
    return (int) Math.ceil(Math.sqrt(settings.tasks()));
  }

  /** Returns the rows that have a string, with a partition for each stripe. */
  private JavaRDD<NumberedRow> stripe(Side side) {
    int[] columns = side.columns();
    return side.rows()
        .javaRDD()
        .filter(row -> !IntStream.of(columns).allMatch(row::isNullAt))
        .mapPartitionsWithIndex((partition, rows) -> number(rows, columns, (long) partition << PLACE_BITS), false)
        .keyBy(row -> row.key().hashCode())
        .partitionBy(new HashPartitioner(stripes()))
        .values();
  }

  private static Iterator<NumberedRow> number(Iterator<Row> rows, int[] columns, long first) {
    return new Iterator<>() {
      private long place;

      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public NumberedRow next() {
        if (place == 1L << PLACE_BITS) {
          throw new IllegalArgumentException("a partition has more than " + place + " rows; repartition that side");
        }
        Row row = rows.next();
        Object[] values = IntStream.range(0, row.length()).mapToObj(row::get).toArray();
        return new NumberedRow(first + place++, values, columns, SizeEstimator.estimate(values));
      }
    };
  }

  private JavaRDD<RowMatches> matchBest(JavaRDD<NumberedRow> left, JavaRDD<NumberedRow> right) {
    JavaRDD<NumberedRow> strings =
        left.map(row -> row.texts(SizeEstimator::estimate))
            .keyBy(NumberedRow::key)
            .reduceByKey((first, second) -> first, stripes())
            .values();
    JavaRDD<RowMatches> best =
        match(strings, right)
            .keyBy(matches -> matches.left().key())
            .reduceByKey((first, second) -> first.merge(second, comparison.query().bestCount()), settings.tasks())
            .values();
    return FanOut.of(best, left, settings.tasks());
  }

  private JavaRDD<RowMatches> match(JavaRDD<NumberedRow> left, JavaRDD<NumberedRow> right) {
    return blocks(left).cartesian(blocks(right)).flatMap(pair -> matchBlocks(pair._1(), pair._2()));
  }

  private JavaRDD<List<NumberedRow>> blocks(JavaRDD<NumberedRow> stripes) {
    return stripes.mapPartitions(rows -> new Blocks(rows, settings.blockRows(), settings.blockBytes()));
  }

  private Iterator<RowMatches> matchBlocks(List<NumberedRow> left, List<NumberedRow> right) {
    TaskContext task = TaskContext.get();
    Scope scope = contextOf(task).scope();
    // For a task that fails, is killed, or is not asked for all its rows.
    task.addTaskCompletionListener((TaskCompletionListener) ended -> scope.close());
    return new BlockJoin(scope, left, right, comparison, task::isInterrupted);
  }

  @SuppressWarnings("deprecation") // Spark 4.3 replaces cpus() with a method that earlier versions lack.
  private Context contextOf(TaskContext task) {
    int threads = ExecutorContexts.threads(settings.executorCores(), task.cpus());
    if (!settings.device().equals(Settings.ASSIGNED)) {
      return ExecutorContexts.on(settings.device(), threads);
    }
    return Optional.ofNullable(task.resourcesJMap().get("gpu"))
        .map(ResourceInformation::addresses)
        .filter(addresses -> addresses.length > 0)
        .map(addresses -> ExecutorContexts.onAssignedGpu(addresses[0], threads))
        .orElseGet(() -> ExecutorContexts.on("cpu", threads));
  }

  private static Iterator<Row> rows(RowMatches matches) {
    Row left = RowFactory.create(matches.left().values());
    return IntStream.range(0, matches.size())
        .mapToObj(i -> RowFactory.create(left, RowFactory.create(matches.right(i).values()), matches.score(i)))
        .iterator();
  }
}
