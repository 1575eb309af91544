package dev.belay.apps.align;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.belay.Context;
import dev.belay.Join;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.RecordField;
import dev.belay.Scope;
import dev.belay.StringSet;
import dev.belay.apps.align.Labels.Label;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Matches two sides. Belay compares labels, but results are pairs of ids, and an id may have several labels. So each
 * pair of ids is represented by its best match of labels. Results are ordered by left id, then best score, then right
 * id.
 */
final class Aligner {
  /** The value of {@code partners} that means no limit. */
  static final int ALL = Integer.MAX_VALUE;

  private static final Comparator<Match> BEST_FIRST =
      comparingDouble(Match::score).reversed().thenComparingInt(Match::right).thenComparingInt(Match::left);

  private final Labels left;
  private final Labels right;
  private final Normalization normalization;
  private final double[] weights;

  /** Groups count only if both sides have them: a table's rows may match classes and properties alike. */
  private final boolean grouped;

  /** Takes a weight for each field of a label. */
  Aligner(Labels left, Labels right, Normalization normalization, double[] weights) {
    this.left = left;
    this.right = right;
    this.normalization = normalization;
    this.weights = weights;
    grouped = left.hasGroups() && right.hasGroups();
  }

  /** Returns how many pairs of labels share a group. */
  long comparisons() {
    if (!grouped) {
      return (long) left.labels().size() * right.labels().size();
    }
    Map<String, Long> sizes = right.labels().stream().collect(groupingBy(Label::group, counting()));
    return left.labels().stream().mapToLong(label -> sizes.getOrDefault(label.group(), 0L)).sum();
  }

  /** Returns the pairs of ids that satisfy the query; for each left id, only the best {@code partners}. */
  List<Match> find(Context context, MatchQuery query, int partners, Progress progress) {
    List<Match> found = new ArrayList<>();
    List<Match> ofOneId = new ArrayList<>(); // An id's labels are adjacent, so their matches are too.
    Consumer<Match> collect =
        match -> {
          if (!ofOneId.isEmpty() && left.ownerOf(ofOneId.get(0).left()) != left.ownerOf(match.left())) {
            moveBest(ofOneId, partners, found);
          }
          ofOneId.add(match);
        };
    MatchQuery forLabels = partners == ALL ? query : query.best(labelsToReach(partners));
    try (Scope scope = context.scope()) {
      progress.follow(join(scope, forLabels), batch -> batch.forEach(collect));
    }
    moveBest(ofOneId, partners, found);
    return found;
  }

  /** Selects from the result of {@link #find} greedily, so that no id is used twice. */
  List<Match> oneToOne(List<Match> found) {
    Set<Match> selected = new HashSet<>(Match.oneToOne(view(found, this::betweenIds)));
    return found.stream().filter(match -> selected.contains(betweenIds(match))).toList();
  }

  List<Pair> pairs(List<Match> matches) {
    return view(matches, match -> Pair.of(match, left, right));
  }

  private Join join(Scope scope, MatchQuery query) {
    Map<String, Long> groupKeys = new HashMap<>();
    if (weights.length == 1) {
      return scope.join(upload(scope, left, 0, groupKeys), upload(scope, right, 0, groupKeys), query);
    }
    List<RecordField> fields = new ArrayList<>();
    for (int i = 0; i < weights.length; i++) {
      RecordField field = RecordField.of(upload(scope, left, i, groupKeys), upload(scope, right, i, groupKeys));
      fields.add(field.weighted(weights[i]));
    }
    return scope.joinRecords(fields, query);
  }

  private StringSet upload(Scope scope, Labels side, int field, Map<String, Long> groupKeys) {
    List<String> texts = side.labels().stream().map(label -> label.fields().get(field)).toList();
    if (!grouped) {
      return scope.strings(texts, normalization);
    }
    long[] keys =
        side.labels().stream()
            .mapToLong(label -> groupKeys.computeIfAbsent(label.group(), unseen -> (long) groupKeys.size()))
            .toArray();
    return scope.strings(texts, normalization, keys);
  }

  /**
   * Returns how many right labels always include this many distinct ids. In the worst case, the ids with the most
   * labels come first.
   */
  private int labelsToReach(int ids) {
    Map<Integer, Long> counts = right.labels().stream().collect(groupingBy(Label::owner, counting()));
    return 1 + counts.values().stream().sorted(reverseOrder()).limit(ids - 1).mapToInt(Long::intValue).sum();
  }

  /** Adds to {@code found} the best match with each of one left id's best right ids, and clears {@code ofOneId}. */
  private void moveBest(List<Match> ofOneId, int partners, List<Match> found) {
    ofOneId.sort(BEST_FIRST);
    Set<Integer> taken = new HashSet<>();
    for (Match match : ofOneId) {
      if (taken.size() < partners && taken.add(right.ownerOf(match.right()))) {
        found.add(match);
      }
    }
    ofOneId.clear();
  }

  private Match betweenIds(Match match) {
    return new Match(left.ownerOf(match.left()), right.ownerOf(match.right()), match.score());
  }

  /** Maps without a copy, since there may be millions. */
  private static <T> List<T> view(List<Match> matches, Function<Match, T> mapping) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return mapping.apply(matches.get(index));
      }

      @Override
      public int size() {
        return matches.size();
      }
    };
  }
}
