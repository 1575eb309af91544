package dev.belay.apps.recommend;

import dev.belay.Scope;
import dev.belay.SparseMatrix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The ids of users and items, in the order in which the file first names them, and the ratings between them. */
record Ratings(List<String> users, List<String> items, List<Rating> all) {
  /** One rating in this many is held out. */
  static final int HOLD_OUT_ONE_IN = 10;

  /** Each has a row for each user and a column for each item. */
  record Split(SparseMatrix training, SparseMatrix test) {}

  Split split(Scope scope, long seed) {
    List<Rating> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(seed));
    int heldOut = shuffled.size() / HOLD_OUT_ONE_IN;
    return new Split(
        toMatrix(scope, shuffled.subList(heldOut, shuffled.size())), toMatrix(scope, shuffled.subList(0, heldOut)));
  }

  private SparseMatrix toMatrix(Scope scope, List<Rating> ratings) {
    return scope.sparseMatrix(
        users.size(),
        items.size(),
        ratings.stream().mapToInt(Rating::user).toArray(),
        ratings.stream().mapToInt(Rating::item).toArray(),
        ratings.stream().mapToDouble(Rating::value).toArray());
  }
}
