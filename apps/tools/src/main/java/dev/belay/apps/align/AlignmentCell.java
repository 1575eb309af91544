package dev.belay.apps.align;

import java.util.ArrayList;
import java.util.List;

/** One Cell of an OAEI alignment, filled in as its parts are read. */
final class AlignmentCell {
  /** Stands for an entity that is an expression and has no name. */
  static final String UNNAMED = "";

  private final List<String> firsts = new ArrayList<>();
  private final List<String> seconds = new ArrayList<>();
  private String relation = AlignmentWriter.EQUIVALENCE;

  static boolean isPart(String name) {
    return name.equals("entity1") || name.equals("entity2") || name.equals("relation");
  }

  /** Takes a part for which {@link #isPart} holds. */
  void add(String part, String value) {
    switch (part) {
      case "entity1" -> firsts.add(value.strip());
      case "entity2" -> seconds.add(value.strip());
      default -> relation = value.strip();
    }
  }

  boolean hasTwoEntities() {
    return firsts.size() == 1 && seconds.size() == 1;
  }

  /** The Alignment API also writes a relation as the name of its Java class. */
  boolean equatesNamedEntities() {
    boolean isEquivalence =
        relation.equals(AlignmentWriter.EQUIVALENCE)
            || relation.equalsIgnoreCase("equivalence")
            || relation.endsWith("EquivRelation");
    return isEquivalence && !firsts.contains(UNNAMED) && !seconds.contains(UNNAMED);
  }

  IdPair pair() {
    return new IdPair(firsts.get(0), seconds.get(0));
  }
}
