package dev.belay;

/** How a child's weights come from those of its two parents; see {@link EvolutionOperations#breedInto}. */
public enum Crossover {
  /** All from the first parent. */
  NONE(Constants.CROSSOVER_NONE),
  /** Each weight from either parent, with equal probability. */
  UNIFORM(Constants.CROSSOVER_UNIFORM),
  /** From the first parent up to a random cut point, and from the second after it. */
  ONE_POINT(Constants.CROSSOVER_ONE_POINT),
  /** {@code a + t * (b - a)} for the parents' weights a and b, with one {@code t} per child, drawn from 0 to 1. */
  BLEND(Constants.CROSSOVER_BLEND);

  final int code;

  Crossover(int code) {
    this.code = code;
  }
}
