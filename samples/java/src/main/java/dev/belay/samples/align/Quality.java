package dev.belay.samples.align;

import java.util.List;
import java.util.Set;

/** How well an alignment agrees with a reference, which has at least one pair. */
record Quality(long selected, long expected, long correct) {
  static Quality of(List<IdPair> alignment, Set<IdPair> reference) {
    return new Quality(alignment.size(), reference.size(), alignment.stream().filter(reference::contains).count());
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
