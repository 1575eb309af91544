package dev.belay.apps.recommend;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The ids of users and items, in the order in which the file first names them, and the ratings between them. */
record Ratings(List<String> users, List<String> items, List<Rating> all) {
  /** One rating in this many is held out. */
  static final int HOLD_OUT_ONE_IN = 10;

  record Split(List<Rating> training, List<Rating> test) {}

  Split split(long seed) {
    List<Rating> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(seed));
    int heldOut = shuffled.size() / HOLD_OUT_ONE_IN;
    return new Split(shuffled.subList(heldOut, shuffled.size()), shuffled.subList(0, heldOut));
  }
}
