package dev.belay.benchmarks.reference;

import java.util.Arrays;

/** Edit distance over code points, by dynamic programming. */
public final class Levenshtein {
  private Levenshtein() {}

  /** Returns the fewest insertions, deletions and substitutions that turn one string into the other. */
  public static int distance(String left, String right) {
    return distance(left.codePoints().toArray(), right.codePoints().toArray());
  }

  static int distance(int[] left, int[] right) {
    int[] row = new int[right.length + 1];
    Arrays.setAll(row, j -> j);
    for (int symbol : left) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int substitution = diagonal + (symbol == right[j - 1] ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[right.length];
  }
}
