package dev.belay.apps.align;

import static java.util.stream.Collectors.toSet;

import dev.belay.apps.table.Source;
import java.util.List;
import java.util.Set;

/**
 * The pairs that an alignment or a mapping set calls equivalent, as it spells and orders them.
 *
 * @param written at least one pair
 */
record Equivalences(Source source, Terms terms, List<IdPair> written) {
  /** What a format calls a pair and its two ids, for messages. */
  record Terms(String pair, String first, String second) {}

  /** Returns the pairs as the two sides spell and order them. */
  Set<IdPair> fitTo(Sides sides) {
    List<IdPair> swapped = written.stream().map(pair -> new IdPair(pair.right(), pair.left())).toList();
    boolean isReversed = countKnown(sides, swapped) > 2 * countKnown(sides, written);
    List<IdPair> pairs = isReversed ? swapped : written;
    List<IdPair> unknown = pairs.stream().filter(pair -> !sides.isKnown(pair)).toList();
    if (unknown.size() == pairs.size()) {
      throw source.error(
          sides.describeUnknown(unknown.get(0)) + ", and no other " + terms.pair() + " has an id of each side");
    }
    if (isReversed) {
      source.warn("left ids are taken from " + terms.second() + " and right ids from " + terms.first());
    }
    if (!unknown.isEmpty()) {
      String others = unknown.size() > 1 ? " (as do " + (unknown.size() - 1) + " more pairs)" : "";
      source.warn(sides.describeUnknown(unknown.get(0)) + ", so the pair counts as missed" + others);
    }
    Set<IdPair> distinct = pairs.stream().map(sides::resolve).collect(toSet());
    if (distinct.size() < pairs.size()) {
      source.warn(terms.pair() + "s that repeat an earlier pair are left out: " + (pairs.size() - distinct.size()));
    }
    return distinct;
  }

  private static long countKnown(Sides sides, List<IdPair> pairs) {
    return pairs.stream().filter(sides::isKnown).count();
  }
}
