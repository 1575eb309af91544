package dev.belay;

import java.util.Objects;

/**
 * One network of the next generation; see {@link Scope#breed}.
 *
 * @param parent the index, among the parents, of the network to copy
 * @param mutation how the copy differs
 */
public record Offspring(int parent, Mutation mutation) {
  /** Refuses a negative index. */
  public Offspring {
    Checks.index(parent, "parent");
    Objects.requireNonNull(mutation, "mutation");
  }

  /** Returns an unchanged copy of a parent. */
  public static Offspring copyOf(int parent) {
    return new Offspring(parent, Mutation.none());
  }

  Structs.Offspring struct() {
    return new Structs.Offspring(parent, mutation.struct);
  }
}
