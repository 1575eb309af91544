package dev.belay.spark;

import dev.belay.Join;
import dev.belay.Match;
import dev.belay.Scope;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Matches one block against another, and gives the matches of each left row that has any. It holds one of the join's
 * batches at a time, and closes the scope after the last.
 */
final class BlockJoin implements Iterator<RowMatches> {
  private final Scope scope;
  private final List<NumberedRow> left;
  private final List<NumberedRow> right;
  private final BooleanSupplier killed;
  private final Join join;

  private List<Match> batch = List.of();
  private int given;
  private boolean done;

  /** Asks {@code killed} before each batch, since Spark does not interrupt a killed task's thread unless told to. */
  BlockJoin(
      Scope scope, List<NumberedRow> left, List<NumberedRow> right, Comparison comparison, BooleanSupplier killed) {
    this.scope = scope;
    this.left = left;
    this.right = right;
    this.killed = killed;
    join = comparison.start(scope, left, right);
  }

  @Override
  public boolean hasNext() {
    while (given == batch.size() && !done) {
      if (killed.getAsBoolean()) {
        throw new CancellationException("the task was killed");
      }
      batch = join.nextBatch();
      given = 0;
      done = join.isDone();
      if (done) {
        scope.close();
      }
    }
    return given < batch.size();
  }

  @Override
  public RowMatches next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    // A left string's matches are neighbours, and all in one batch.
    int index = batch.get(given).left();
    int count = 1;
    while (given + count < batch.size() && batch.get(given + count).left() == index) {
      count++;
    }
    NumberedRow[] rights = new NumberedRow[count];
    float[] scores = new float[count];
    for (int i = 0; i < count; i++) {
      Match match = batch.get(given++);
      rights[i] = right.get(match.right());
      scores[i] = match.score();
    }
    return new RowMatches(left.get(index), rights, scores);
  }
}
