package dev.belay;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Function;

/** Matches as the C API lays them out, three 32-bit words each, so that no object is kept per match. */
final class MatchList extends AbstractList<Match> implements RandomAccess {
  private static final int WORDS = 3;

  static final int MAX_SIZE = Checks.MAX_ARRAY_LENGTH / WORDS;

  private final int[] packed;

  MatchList(int[] packed) {
    this.packed = packed;
  }

  /** Copies a {@code belay_match_list}, and destroys it. */
  static MatchList take(long id) {
    try {
      return new MatchList(Native.matchListRead(id));
    } finally {
      Native.matchListDestroy(id);
    }
  }

  /** Makes a native call that returns a {@code belay_match_list}, and takes that. */
  static MatchList find(Scope scope, Function<DeviceStream, Long> call) {
    Checks.notInterrupted();
    return take(scope.call(call));
  }

  static int[] pack(String operation, List<Match> matches) {
    if (matches instanceof MatchList list) {
      return list.packed;
    }
    Limits.require(operation, matches.size(), "matches", MAX_SIZE);
    Match[] all = Checks.elements(matches.toArray(new Match[0]), "match");
    int[] words = new int[Checks.arrayLength((long) all.length * WORDS)];
    for (int i = 0; i < all.length; i++) {
      words[WORDS * i] = all[i].left();
      words[WORDS * i + 1] = all[i].right();
      words[WORDS * i + 2] = Float.floatToRawIntBits(all[i].score());
    }
    return words;
  }

  @Override
  public Match get(int index) {
    int at = WORDS * Objects.checkIndex(index, size());
    return new Match(packed[at], packed[at + 1], Float.intBitsToFloat(packed[at + 2]));
  }

  @Override
  public int size() {
    return packed.length / WORDS;
  }
}
