package dev.belay;

import java.util.List;
import java.util.Objects;

/**
 * A pair of strings or records, and its score.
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
    int[] packed = MatchList.pack("oneToOne", Objects.requireNonNull(matches, "matches"));
    NativeLibrary.load();
    return new MatchList(Native.selectOneToOne(packed));
  }

  /**
   * Given matches among {@code count} strings or records, returns the cluster number of each string or record. The
   * clusters are the connected components: two items are in the same one if a chain of matches links them. Clusters are
   * numbered from 0, in the order of their first members.
   *
   * @throws IndexOutOfBoundsException if a match has an index that is not below the count
   */
  public static int[] clusters(List<Match> matches, int count) {
    int[] packed = MatchList.pack("clusters", Objects.requireNonNull(matches, "matches"));
    NativeLibrary.load();
    return Native.clusterMatches(packed, Checks.arrayLength(Checks.size(count, "count")));
  }
}
