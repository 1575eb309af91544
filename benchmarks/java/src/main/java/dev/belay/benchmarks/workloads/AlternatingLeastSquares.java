package dev.belay.benchmarks.workloads;

import static dev.belay.ElementType.F32;

import dev.belay.Factorization;
import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.SparseMatrix;
import dev.belay.SparseView;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.SkippedException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Factorises MovieLens's 100,836 ratings at rank 16. Each of ten rounds fits all users, and then all items. */
public class AlternatingLeastSquares extends MatrixJob {
  private static final DataFile RATINGS = new DataFile("movielens/ratings.csv");
  private static final int RANK = 16;
  private static final int ROUNDS = 10;
  private static final double PENALTY = 10;
  private static final double TOLERANCE = 1e-4;

  private int[] user;
  private int[] item;
  private float[] stars;

  private SparseMatrix ratings;
  private SparseMatrix ones;
  private Matrix penalty;
  private Matrix firstItems;

  @Override
  protected void requireAvailable() throws SkippedException {
    RATINGS.requireAvailable();
  }

  @Override
  protected void prepare(SplittableRandom random) throws IOException {
    List<String[]> rows = Files.readAllLines(RATINGS.path()).stream().skip(1).map(line -> line.split(",")).toList();
    Map<String, Integer> users = new HashMap<>();
    Map<String, Integer> items = new HashMap<>();
    user = rows.stream().mapToInt(row -> users.computeIfAbsent(row[0], unused -> users.size())).toArray();
    item = rows.stream().mapToInt(row -> items.computeIfAbsent(row[1], unused -> items.size())).toArray();
    stars = new float[rows.size()];
    for (int i = 0; i < stars.length; i++) {
      stars[i] = Float.parseFloat(rows.get(i)[2]);
    }

    ratings = scope.sparseMatrix(users.size(), items.size(), user, item, stars);
    ones = scope.withValues(ratings, scope.constant(F32, ratings.entryCount(), 1, 1));
    penalty = scope.reshape(scope.evaluate(scope.identity(F32, RANK).times(PENALTY)), 1, RANK * RANK);
    firstItems = scope.normal(F32, items.size(), RANK, 0, 1, random.nextLong());
  }

  @Override
  Matrix compute(Scope s) {
    Matrix items = firstItems;
    for (int round = 0; round < ROUNDS; round++) {
      items = fit(s, ratings.transpose(), ones.transpose(), fit(s, ratings, ones, items));
    }
    return items;
  }

  /** Checks one more round: that the gradient of the penalised squared error vanishes after each half. */
  @Override
  protected void verify() {
    Matrix items = compute(scope);
    Matrix users = fit(scope, ratings, ones, items);
    verifyOptimal(users, user, items, item);
    verifyOptimal(fit(scope, ratings.transpose(), ones.transpose(), users), item, users, user);
  }

  /** Solves (Y'Y + penalty I) x = Y'r for each row r of the ratings. Y is the rows of {@code others} that r rates. */
  private Matrix fit(Scope outer, SparseView rows, SparseView rated, Matrix others) {
    long count = rows.rows();
    try (Scope s = outer.scope()) {
      Matrix squares = s.matmul(others.batch(others.rows()).transpose(), others.batch(others.rows()));
      Matrix grams = s.matmul(rated, s.reshape(squares, others.rows(), RANK * RANK));
      s.assign(grams, grams.plus(penalty));
      Matrix solutions =
          s.solve(
              s.reshape(grams, count * RANK, RANK).batch(count),
              s.matmul(rows, others).batch(count).transpose(),
              Factorization.CHOLESKY);
      return s.keep(s.reshape(solutions, count, RANK));
    }
  }

  private void verifyOptimal(Matrix fitted, int[] own, Matrix fixed, int[] other) {
    float[][] x = fitted.toFloatRows();
    float[][] y = fixed.toFloatRows();
    double[] gradient = new double[x.length * RANK];
    double[] size = new double[x.length];
    for (int i = 0; i < stars.length; i++) {
      double error = -stars[i];
      for (int k = 0; k < RANK; k++) {
        error += (double) x[own[i]][k] * y[other[i]][k];
      }
      for (int k = 0; k < RANK; k++) {
        gradient[own[i] * RANK + k] += error * y[other[i]][k];
        size[own[i]] += Math.abs(stars[i] * y[other[i]][k]) / RANK;
      }
    }
    for (int i = 0; i < gradient.length; i++) {
      Verify.close("gradient", i, gradient[i] + PENALTY * x[i / RANK][i % RANK], 0, TOLERANCE * size[i / RANK]);
    }
  }
}
