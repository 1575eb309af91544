package dev.belay.apps.recommend;

import static dev.belay.ElementType.F64;
import static java.util.stream.Collectors.groupingBy;

import dev.belay.BufferView;
import dev.belay.Expr;
import dev.belay.HostArray;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Neighbors;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.VectorMetric;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Matrix factorisation: a rating is the user's bias, plus the item's, plus the dot product of their factors.
 *
 * <p>It works on ratings of mean 0 and deviation 1, so that one set of constants suits every scale of rating.
 */
final class Model {
  private final Scope scope;
  private final int trainingCount;
  private final double mean;
  private final double deviation;
  private final double lowest;
  private final double highest;
  private final Profiles users;
  private final Profiles items;

  // A row for each user and a column for each item. A target is NaN where there is no rating to learn from.
  private final Matrix targets;
  private final Matrix errors;

  /** The model's matrices belong to the scope. */
  Model(Scope scope, int userCount, int itemCount, List<Rating> training, long seed) {
    this.scope = scope;
    trainingCount = training.size();
    Matrix values = valuesOf(scope, training);
    mean = scope.mean(values).toDouble();
    deviation = rootMeanSquare(scope, values.minus(mean), trainingCount);
    lowest = scope.min(values).toDouble();
    highest = scope.max(values).toDouble();

    users = new Profiles(scope, userCount, seed);
    items = new Profiles(scope, itemCount, ~seed);
    errors = scope.zeros(F64, userCount, itemCount);
    targets = scope.constant(F64, userCount, itemCount, Double.NaN);
    training.stream().collect(groupingBy(Rating::user)).forEach(this::writeTargets);
    scope.assign(targets, targets.minus(mean).dividedBy(deviation > 0 ? deviation : 1));
  }

  /** Returns the device memory that grows with the product of the two counts. */
  static double denseBytes(int userCount, int itemCount) {
    return 2.0 * F64.bytes() * userCount * itemCount;
  }

  /** Takes one step of gradient descent on all training ratings at once. */
  void train() {
    try (Scope step = scope.scope()) {
      step.matmulInto(errors, users.factors(), items.factors().transpose());
      Expr predictions = errors.plus(users.biases()).plus(items.biases().transpose());
      step.assign(errors, targets.isNaN().select(Expr.of(0), predictions.minus(targets)));

      Matrix userFactorsBefore = step.copyOf(users.factors());
      users.learn(step, errors, items.factors());
      items.learn(step, errors.transpose(), userFactorsBefore);
    }
  }

  /** Returns the root mean squared error from which the last step started. */
  double trainingError() {
    try (Scope step = scope.scope()) {
      return deviation * rootMeanSquare(step, errors, trainingCount);
    }
  }

  /** Returns the root mean squared error of the predictions of some ratings. */
  double errorOn(List<Rating> ratings) {
    try (Scope step = scope.scope()) {
      return rootMeanSquare(step, predict(step, ratings).minus(valuesOf(step, ratings)), ratings.size());
    }
  }

  /** As {@link #errorOn}, had every prediction been the mean. */
  double errorOfMeanOn(List<Rating> ratings) {
    try (Scope step = scope.scope()) {
      return rootMeanSquare(step, valuesOf(step, ratings).minus(mean), ratings.size());
    }
  }

  /** Returns the ratings that the user should give to their best items, best first, apart from the excluded. */
  List<Rating> recommend(int user, Set<Integer> excluded, int count) {
    try (Scope step = scope.scope()) {
      // With the item's bias as one more factor, which every user weighs by 1, the ranking is by dot product.
      MatrixView taste = step.insertColumns(users.factors().sliceRows(user, 1), 0, step.column(1.0));
      MatrixView offer = step.insertColumns(items.factors(), 0, items.biases());
      int candidates = (int) Math.min(offer.rows(), excluded.size() + count);
      Neighbors best = step.nearestRows(taste, offer, VectorMetric.DOT, candidates);

      long[] indices = best.indices().toLongArray();
      double[] values = step.evaluate(toRating(best.scores().plus(users.biases().sliceRows(user, 1)))).toDoubleArray();
      return IntStream.range(0, candidates)
          .mapToObj(rank -> new Rating(user, (int) indices[rank], values[rank]))
          .filter(rating -> !excluded.contains(rating.item()))
          .limit(count)
          .toList();
    }
  }

  private Expr predict(Scope step, List<Rating> pairs) {
    BufferView user = step.buffer(HostArray.of(pairs.stream().mapToInt(Rating::user).toArray()));
    BufferView item = step.buffer(HostArray.of(pairs.stream().mapToInt(Rating::item).toArray()));
    Expr products = step.gatherRows(users.factors(), user).times(step.gatherRows(items.factors(), item));
    Expr biases = step.gatherRows(users.biases(), user).plus(step.gatherRows(items.biases(), item));
    return toRating(step.sum(products, Per.ROW).plus(biases));
  }

  private Expr toRating(Expr standardised) {
    return standardised.fma(deviation, mean).clamp(lowest, highest);
  }

  /** A row at a time, so that the whole table never has to fit the Java heap. */
  private void writeTargets(int user, List<Rating> ratings) {
    double[] row = new double[(int) targets.columns()];
    Arrays.fill(row, Double.NaN);
    ratings.forEach(rating -> row[rating.item()] = rating.value());
    scope.write(targets.sliceRows(user, 1), HostArray.of(row));
  }

  private static Matrix valuesOf(Scope scope, List<Rating> ratings) {
    return scope.column(ratings.stream().mapToDouble(Rating::value).toArray());
  }

  private static double rootMeanSquare(Scope scope, Expr values, int count) {
    return scope.norm(values).toDouble() / Math.sqrt(count);
  }
}
