package dev.belay;

import java.util.List;
import java.util.Objects;

/**
 * One network of the next generation; see {@link Scope#breed}.
 *
 * @param parent the index, among the parents, of the network to copy
 * @param mutation how the copy differs
 */
public record Offspring(int parent, Mutation mutation) {
  private static final int WORDS = 1 + Mutation.WORDS;

  /** Refuses a negative index. */
  public Offspring {
    Checks.index(parent, "parent");
    Objects.requireNonNull(mutation, "mutation");
  }

  /** Returns an unchanged copy of a parent. */
  public static Offspring copyOf(int parent) {
    return new Offspring(parent, Mutation.none());
  }

  /** Lays a generation out in one array, so that it crosses to native code in one copy. */
  static long[] pack(List<Offspring> offspring) {
    Offspring[] all = Checks.elements(offspring.toArray(new Offspring[0]), "offspring");
    long[] words = new long[Checks.arrayLength((long) all.length * WORDS)];
    for (int i = 0; i < all.length; i++) {
      words[WORDS * i] = all[i].parent;
      all[i].mutation.pack(words, WORDS * i + 1);
    }
    return words;
  }
}
