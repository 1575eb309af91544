package dev.belay.samples;

import static dev.belay.ElementType.F64;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;

/**
 * Collaborative filtering from {@code double[][]} to {@code double[][]}. There is no conversion to column-major, and no
 * output to initialise before a DGEMM. Where most ratings are missing, use a sparse matrix, as {@code recommend} does.
 */
@Command(name = "ratings", description = "Fills in the missing ratings of a double[][] by collaborative filtering.")
public final class Ratings implements Program {
  private static final int USERS = 150;
  private static final int FILMS = 145;
  private static final int FEATURES = 3;
  private static final int STEPS = 100;
  private static final double RATE = 0.002;

  /** Fits features of users and of films by gradient descent. A rating of 0 means that it is missing. */
  static double[][] predict(Scope scope, double[][] given) {
    Matrix ratings = scope.matrix(given);
    Matrix users = scope.uniform(F64, ratings.rows(), FEATURES, 0, 1, /* seed= */ 1);
    Matrix films = scope.uniform(F64, ratings.columns(), FEATURES, 0, 1, /* seed= */ 2);
    for (int step = 0; step < STEPS; step++) {
      try (Scope s = scope.scope()) {
        Matrix errors = s.evaluate(s.matmul(users, films.transpose()).minus(ratings).times(ratings.greaterThan(0)));
        Matrix userGradient = s.matmul(errors, films);
        Matrix filmGradient = s.matmul(errors.transpose(), users);
        s.assign(users, users.minus(userGradient.times(RATE)));
        s.assign(films, films.minus(filmGradient.times(RATE)));
      }
    }
    return scope.matmul(users, films.transpose()).toDoubleRows();
  }

  @Override
  public boolean run(Device device, Console console) {
    SplittableRandom random = new SplittableRandom(1);
    double[][] given = new double[USERS][FILMS];
    for (int user = 0; user < USERS; user++) {
      for (int film = 0; film < FILMS; film++) {
        given[user][film] = random.nextBoolean() ? trueRating(user, film) : 0;
      }
    }

    double[][] predicted;
    try (Context context = Context.open(device);
        Scope s = context.scope()) {
      console.note("device: %s", device);
      predicted = predict(s, given);
    }

    double squares = 0;
    int missing = 0;
    for (int user = 0; user < USERS; user++) {
      for (int film = 0; film < FILMS; film++) {
        if (given[user][film] == 0) {
          squares += Math.pow(predicted[user][film] - trueRating(user, film), 2);
          missing++;
        }
      }
    }
    double error = Math.sqrt(squares / missing);
    console.result("the %d missing ratings are predicted with an RMSE of %.2f", missing, error);
    return error < 0.1;
  }

  /** From 1 to 5, by how near the user's taste is to the film's kind. */
  private static double trueRating(int user, int film) {
    return 3 + 2 * Math.cos(user - film);
  }
}
