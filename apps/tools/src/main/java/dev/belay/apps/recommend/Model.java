package dev.belay.apps.recommend;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Neighbors;
import dev.belay.Scope;
import dev.belay.SparseMatrix;
import dev.belay.VectorMetric;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Matrix factorisation: a rating is the user's bias, plus the item's, plus the dot product of their factors. Ratings
 * come as a sparse matrix, with a row for each user and a column for each item, so the cost is linear in their number.
 *
 * <p>It works on ratings of mean 0 and deviation 1, so that one set of constants suits every scale of rating.
 */
final class Model {
  private final Scope scope;
  private final double mean;
  private final double deviation;
  private final double lowest;
  private final double highest;
  private final Profiles users;
  private final Profiles items;

  // These have the training ratings' order.
  private final Matrix targets;
  private final SparseMatrix errors;

  /** The model's matrices belong to the scope. */
  Model(Scope scope, SparseMatrix training, long seed) {
    this.scope = scope;
    MatrixView values = training.values();
    mean = scope.mean(values).toDouble();
    deviation = rootMeanSquare(scope, values.minus(mean), training);
    lowest = scope.min(values).toDouble();
    highest = scope.max(values).toDouble();

    users = Profiles.ofUsers(scope, training.rows(), seed);
    items = Profiles.ofItems(scope, training.columns(), ~seed);
    targets = scope.evaluate(values.minus(mean).dividedBy(deviation > 0 ? deviation : 1));
    errors = scope.withValues(training, scope.copyOf(targets));
  }

  /** Takes one step of gradient descent on all training ratings at once. */
  void train() {
    try (Scope step = scope.scope()) {
      step.assign(errors.values(), predict(step, errors).minus(targets));
      Matrix userGradient = step.matmul(errors, items.weights());
      Matrix itemGradient = step.matmul(errors.transpose(), users.weights());
      users.learn(step, userGradient);
      items.learn(step, itemGradient);
    }
  }

  /** Returns the root mean squared training error before the last step. */
  double trainingError() {
    try (Scope step = scope.scope()) {
      return deviation * rootMeanSquare(step, errors.values(), errors);
    }
  }

  /** Returns the root mean squared error of the predictions of some ratings. */
  double errorOn(SparseMatrix ratings) {
    try (Scope step = scope.scope()) {
      return rootMeanSquare(step, toRating(predict(step, ratings)).minus(ratings.values()), ratings);
    }
  }

  /** As {@link #errorOn}, for a model that always predicts the mean. */
  double errorOfMeanOn(SparseMatrix ratings) {
    try (Scope step = scope.scope()) {
      return rootMeanSquare(step, ratings.values().minus(mean), ratings);
    }
  }

  /** Returns the user's top predicted ratings, best first, leaving out the excluded items. */
  List<Rating> recommend(int user, Set<Integer> excluded, int count) {
    try (Scope step = scope.scope()) {
      MatrixView taste = users.weights().sliceRows(user, 1);
      int candidates = (int) Math.min(items.weights().rows(), excluded.size() + count);
      Neighbors best = step.nearestRows(taste, items.weights(), VectorMetric.DOT, candidates);

      long[] indices = best.indices().toLongArray();
      double[] values = step.evaluate(toRating(best.scores())).toDoubleArray();
      return IntStream.range(0, candidates)
          .mapToObj(rank -> new Rating(user, (int) indices[rank], values[rank]))
          .filter(rating -> !excluded.contains(rating.item()))
          .limit(count)
          .toList();
    }
  }

  /** Returns a standardised rating for each of the entries. */
  private Matrix predict(Scope step, SparseMatrix pairs) {
    return step.sampledMatmul(pairs, users.weights(), items.weights().transpose());
  }

  private Expr toRating(Expr standardised) {
    return standardised.fma(deviation, mean).clamp(lowest, highest);
  }

  private static double rootMeanSquare(Scope scope, Expr values, SparseMatrix ratings) {
    return scope.norm(values).toDouble() / Math.sqrt(ratings.entryCount());
  }
}
