package dev.belay;

import java.util.List;
import java.util.Objects;

/**
 * A pair of strings and its score.
 *
 * @param left the index in the left set
 * @param right the index in the right set
 * @param score the similarity
 */
public record Match(int left, int right, float score) {
  /** Checks the indices. */
  public Match {
    Checks.index(left, "left");
    Checks.index(right, "right");
  }

  /**
   * Selects greedily, best score first and ties by left then right index, so that no index of either side is used
   * twice. The result is unmodifiable and ordered by left index.
   */
  public static List<Match> oneToOne(List<Match> matches) {
    int[] packed = MatchList.pack(Objects.requireNonNull(matches, "matches"));
    NativeLibrary.load();
    return new MatchList(Native.selectOneToOne(packed));
  }
}
