package dev.belay;

/** How {@link EvolutionOperations#selectParents} chooses parents. Immutable, and compared by value. */
public final class Selection {
  final Structs.Selection struct;

  private Selection(int kind, long count, long elites) {
    this.struct = new Structs.Selection(count, elites, kind);
  }

  /** Each parent is any of the fittest {@code parents} candidates, with equal probability. */
  public static Selection truncation(int parents) {
    Checks.positive(parents, "parents");
    return new Selection(Constants.SELECTION_TRUNCATION, parents, 0);
  }

  /** Each parent is the fittest of {@code size} candidates, at most 1,024, that are drawn with replacement. */
  public static Selection tournament(int size) {
    Checks.positive(size, "size");
    return new Selection(Constants.SELECTION_TOURNAMENT, size, 0);
  }

  /** Returns a copy in which the fittest {@code elites} candidates also pass unchanged, as the first children. */
  public Selection withElites(int elites) {
    return new Selection(struct.kind(), struct.count(), Checks.size(elites, "elites"));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Selection that && struct.equals(that.struct);
  }

  @Override
  public int hashCode() {
    return struct.hashCode();
  }

  @Override
  public String toString() {
    String rule = struct.kind() == Constants.SELECTION_TRUNCATION ? "truncation to " : "tournaments of ";
    return rule + struct.count() + ", with " + struct.elites() + " elites";
  }
}
