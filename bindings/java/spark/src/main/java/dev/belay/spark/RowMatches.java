package dev.belay.spark;

import java.io.Serializable;

/**
 * A left row and some of the right rows that it matches: best score first, then lowest number. Not a record, which
 * Spark's Kryo cannot write.
 */
final class RowMatches implements Serializable {
  private static final long serialVersionUID = 1;

  private final NumberedRow left;
  private final NumberedRow[] rights;
  private final float[] scores;

  RowMatches(NumberedRow left, NumberedRow[] rights, float[] scores) {
    this.left = left;
    this.rights = rights;
    this.scores = scores;
  }

  static RowMatches none(NumberedRow left) {
    return new RowMatches(left, new NumberedRow[0], new float[0]);
  }

  /** Returns the same matches for another left row, which has the same string. */
  RowMatches withLeft(NumberedRow newLeft) {
    return new RowMatches(newLeft, rights, scores);
  }

  NumberedRow left() {
    return left;
  }

  int size() {
    return rights.length;
  }

  NumberedRow right(int index) {
    return rights[index];
  }

  float score(int index) {
    return scores[index];
  }

  /** Returns the best {@code count} of both. The order is total, so lists may be merged in any order. */
  RowMatches merge(RowMatches other, int count) {
    int size = (int) Math.min(count, (long) size() + other.size());
    NumberedRow[] bestRights = new NumberedRow[size];
    float[] bestScores = new float[size];
    int mine = 0;
    int theirs = 0;
    for (int i = 0; i < size; i++) {
      if (theirs == other.size() || mine < size() && precedes(mine, other, theirs)) {
        bestRights[i] = rights[mine];
        bestScores[i] = scores[mine++];
      } else {
        bestRights[i] = other.rights[theirs];
        bestScores[i] = other.scores[theirs++];
      }
    }
    return new RowMatches(left, bestRights, bestScores);
  }

  private boolean precedes(int mine, RowMatches other, int theirs) {
    return scores[mine] == other.scores[theirs]
        ? rights[mine].number() < other.rights[theirs].number()
        : scores[mine] > other.scores[theirs];
  }
}
