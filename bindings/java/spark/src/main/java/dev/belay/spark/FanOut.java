package dev.belay.spark;

import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import scala.Tuple2;

/**
 * Copies each string's matches to every left row that has that string. For records, the string is their
 * {@link NumberedRow#key}.
 *
 * <p>Spark's own join of RDDs would hold all the rows of one string in memory. Here a sort, which spills, puts each
 * string's matches just before its rows, and one pass does the rest. The sort key is the string, and whether the
 * element is a row.
 */
final class FanOut implements FlatMapFunction<RowMatches, RowMatches> {
  private static final long serialVersionUID = 1;

  /** The matches that came last. Each task has its own copy of this function. */
  private transient RowMatches latest;

  private FanOut() {}

  /** {@code ofStrings} has at most one element for a string, and none that is empty. */
  static JavaRDD<RowMatches> of(JavaRDD<RowMatches> ofStrings, JavaRDD<NumberedRow> rows, int partitions) {
    return ofStrings
        .union(rows.map(RowMatches::none))
        .keyBy(matches -> new Tuple2<>(matches.left().key(), isRow(matches)))
        .repartitionAndSortWithinPartitions(new ByString(partitions), new RowsLast())
        .values()
        .flatMap(new FanOut());
  }

  @Override
  public Iterator<RowMatches> call(RowMatches next) {
    if (!isRow(next)) {
      latest = next;
    } else if (latest != null && latest.left().key().equals(next.left().key())) {
      return List.of(latest.withLeft(next.left())).iterator();
    }
    return Collections.emptyIterator();
  }

  private static boolean isRow(RowMatches matches) {
    return matches.size() == 0;
  }

  private static final class ByString extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;

    ByString(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return Math.floorMod(((Tuple2<?, ?>) key)._1().hashCode(), partitions);
    }
  }

  private record RowsLast() implements Comparator<Tuple2<String, Boolean>>, Serializable {
    @Override
    public int compare(Tuple2<String, Boolean> first, Tuple2<String, Boolean> second) {
      int byString = first._1().compareTo(second._1());
      return byString != 0 ? byString : first._2().compareTo(second._2());
    }
  }
}
