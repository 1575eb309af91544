package dev.belay.apps.dedupe;

import dev.belay.Match;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps only enough matches to determine the clusters. A cluster of n records may have n (n - 1) / 2 matches but needs
 * only n - 1, so memory is proportional to the number of records.
 */
final class Links {
  private final int records;
  private final List<Match> kept = new ArrayList<>();

  Links(int records) {
    this.records = records;
  }

  void add(List<Match> matches) {
    for (Match match : matches) {
      kept.add(match);
      if (kept.size() > 2L * records) {
        linkEachToItsFirst();
      }
    }
  }

  int[] clusters() {
    return Match.clusters(kept, records);
  }

  private void linkEachToItsFirst() {
    int[] clusters = clusters();
    int[] firsts = new int[records];
    int count = 0;
    kept.clear();
    for (int record = 0; record < records; record++) {
      if (clusters[record] == count) {
        firsts[count++] = record;
      } else {
        kept.add(new Match(firsts[clusters[record]], record, 1));
      }
    }
  }
}
