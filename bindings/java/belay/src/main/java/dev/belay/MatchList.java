package dev.belay;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** Matches as the C API lays them out, three 32-bit words each, so that millions of them cost no object each. */
final class MatchList extends AbstractList<Match> implements RandomAccess {
  private static final int WORDS = 3;

  private final int[] packed;

  MatchList(int[] packed) {
    this.packed = packed;
  }

  static int[] pack(List<Match> matches) {
    if (matches instanceof MatchList list) {
      return list.packed;
    }
    Match[] all = matches.toArray(new Match[0]);
    int[] words = new int[Checks.arrayLength((long) all.length * WORDS)];
    for (int i = 0; i < all.length; i++) {
      if (all[i] == null) {
        throw new NullPointerException("match " + i + " is null");
      }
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
