package dev.belay.apps.align;

import java.util.List;
import java.util.Set;

/** How well an alignment agrees with a reference, which has at least one pair. */
record Quality(long selected, long expected, long correct) {
  static Quality of(List<Pair> alignment, Set<IdPair> reference) {
    long correct = alignment.stream().map(Pair::ids).filter(reference::contains).count();
    return new Quality(alignment.size(), reference.size(), correct);
  }

  double precision() {
    return selected == 0 ? 0 : (double) correct / selected;
  }

  double recall() {
    return (double) correct / expected;
  }

  double f1() {
    return 2.0 * correct / (selected + expected);
  }
}
