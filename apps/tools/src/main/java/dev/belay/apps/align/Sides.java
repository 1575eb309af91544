package dev.belay.apps.align;

import dev.belay.apps.table.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Looks up a reference's ids on the two sides. An IRI matches its local name or OBO id, and vice versa. */
final class Sides {
  private final Index left;
  private final Index right;

  Sides(Labels left, Labels right) {
    this.left = new Index(left);
    this.right = new Index(right);
  }

  /** Returns the pair as the two sides spell it. An id that its side lacks stays as it is. */
  IdPair resolve(IdPair pair) {
    return new IdPair(left.find(pair.left()).orElse(pair.left()), right.find(pair.right()).orElse(pair.right()));
  }

  boolean isKnown(IdPair pair) {
    return left.find(pair.left()).isPresent() && right.find(pair.right()).isPresent();
  }

  boolean isIdOfEitherSide(String name) {
    return left.find(name).isPresent() || right.find(name).isPresent();
  }

  String describeUnknown(IdPair pair) {
    return left.find(pair.left()).isPresent()
        ? Source.quote(pair.right()) + " is not an id of the right side"
        : Source.quote(pair.left()) + " is not an id of the left side";
  }

  private static final class Index {
    private final Set<String> ids;

    /** Empty for a spelling that two ids share. */
    private final Map<String, Optional<String>> bySpelling = new HashMap<>();

    Index(Labels side) {
      ids = new HashSet<>(side.ids());
      for (String id : side.ids()) {
        addSpelling(Iris.localName(id), id);
        addSpelling(Iris.oboId(id), id);
        addSpelling(Iris.of(id), id);
        addSpelling(PairTable.guardedId(id), id);
      }
    }

    /** Two different IRIs never match, even if their local names are equal. */
    Optional<String> find(String name) {
      if (ids.contains(name)) {
        return Optional.of(name);
      }
      if (bySpelling.containsKey(name)) {
        return bySpelling.get(name);
      }
      return Stream.of(Iris.localName(name), Iris.oboId(name)).filter(ids::contains).findFirst();
    }

    private void addSpelling(String spelling, String id) {
      if (!spelling.isEmpty() && !spelling.equals(id)) {
        bySpelling.merge(spelling, Optional.of(id), (first, second) -> Optional.empty());
      }
    }
  }
}
