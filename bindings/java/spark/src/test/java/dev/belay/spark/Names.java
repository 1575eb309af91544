package dev.belay.spark;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Strings to join, and what one process makes of them. */
final class Names {
  private static final List<String> SYLLABLES = List.of("an", "An", "na", "né", "ri", "ra", " ", "-", "𐐷");

  private Names() {}

  /** Made of few syllables, so that many are equal and most best matches are decided by a tie. Some are empty. */
  static List<String> random(int count, long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                String.join(
                    "", random.ints(random.nextInt(6), 0, SYLLABLES.size()).mapToObj(SYLLABLES::get).toList()))
        .limit(count)
        .toList();
  }

  static List<Match> match(List<String> left, List<String> right, MatchQuery query, Normalization normalization) {
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      return scope.match(scope.strings(left, normalization), scope.strings(right, normalization), query);
    }
  }
}
