package dev.belay.apps.align;

import dev.belay.Match;
import java.math.BigDecimal;

/** One result: two ids, their most similar labels, and the score of those labels. */
public record Pair(String leftId, String rightId, float score, String leftLabel, String rightLabel) {
  private static final int DECIMALS = 4;
  private static final double UNITS_IN_ONE = Math.pow(10, DECIMALS);

  /** Returns the pair for a match between labels. */
  public static Pair of(Match match, Labels left, Labels right) {
    return new Pair(
        left.idOf(match.left()),
        right.idOf(match.right()),
        match.score(),
        left.labels().get(match.left()).text(),
        right.labels().get(match.right()).text());
  }

  IdPair ids() {
    return new IdPair(leftId, rightId);
  }

  /** As "%.4f" would print it, without parsing a format for each of millions of rows. */
  String scoreText() {
    return BigDecimal.valueOf(Math.round(score * UNITS_IN_ONE), DECIMALS).toPlainString();
  }
}
