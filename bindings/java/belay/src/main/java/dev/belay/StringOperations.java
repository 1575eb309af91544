package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * The part of a {@link Scope} that prepares and compares strings. The sets in one call must have equal normalisations.
 * Every device gives the same scores, pairs and order.
 */
public sealed interface StringOperations permits Scope {
  /** Returns the strings, normalised and ready to be compared. */
  default StringSet strings(List<String> strings, Normalization normalization) {
    return prepare(PackedStrings.of(strings), normalization);
  }

  /**
   * As {@link #strings(List, Normalization)}, with a group key for each string. Matching then compares only strings
   * with equal keys, and needs keys on both sides; matrices of distances and similarities ignore them.
   */
  default StringSet strings(List<String> strings, Normalization normalization, long[] groups) {
    return prepare(PackedStrings.of(strings, groups), normalization);
  }

  /** Returns an empty list of strings that threads may change while others search it. */
  default SearchIndex searchIndex(Normalization normalization) {
    int code = requireNonNull(normalization, "normalization").code;
    Handle handle = self().own(stream -> Native.searchIndexCreate(stream, code), Native::searchIndexDestroy);
    return new SearchIndex(handle, normalization);
  }

  /** Returns an i32 matrix with a row for each left string and a column for each right one. */
  default Matrix distances(StringSet left, StringSet right, Distance metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.distances(stream, left, right, code));
  }

  /**
   * As {@link #distances}, into a matrix of any integer type that can hold the greatest distance that the lengths
   * allow.
   */
  default void distancesInto(MatrixView target, StringSet left, StringSet right, Distance metric) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    self().run(stream -> Native.distancesInto(stream, target, left, right, code));
  }

  /** Returns an f32 matrix with a row for each left string and a column for each right one. */
  default Matrix similarities(StringSet left, StringSet right, Similarity metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.similarities(stream, left, right, code));
  }

  /** As {@link #similarities}, into an existing f32 matrix. */
  default void similaritiesInto(MatrixView target, StringSet left, StringSet right, Similarity metric) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    self().run(stream -> Native.similaritiesInto(stream, target, left, right, code));
  }

  /** Returns an i32 column that compares left string i with right string i alone. The sets must have the same size. */
  default Matrix pairedDistances(StringSet left, StringSet right, Distance metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.pairedDistances(stream, left, right, code));
  }

  /**
   * Returns an i32 column whose row i compares left string {@code leftIndices[i]} with right string {@code
   * rightIndices[i]}. The host's threads do the work, on every device.
   *
   * @throws IndexOutOfBoundsException if an index is outside its set
   */
  default Matrix pairedDistances(
      StringSet left, StringSet right, int[] leftIndices, int[] rightIndices, Distance metric) {
    Checks.operands(left, right);
    requirePairs(leftIndices, rightIndices);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.pairedDistancesAt(stream, left, right, leftIndices, rightIndices, code));
  }

  /** As {@link #pairedDistances(StringSet, StringSet, Distance)}, as an f32 column of similarities. */
  default Matrix pairedSimilarities(StringSet left, StringSet right, Similarity metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.pairedSimilarities(stream, left, right, code));
  }

  /** As {@link #pairedDistances(StringSet, StringSet, int[], int[], Distance)}, as an f32 column of similarities. */
  default Matrix pairedSimilarities(
      StringSet left, StringSet right, int[] leftIndices, int[] rightIndices, Similarity metric) {
    Checks.operands(left, right);
    requirePairs(leftIndices, rightIndices);
    int code = requireNonNull(metric, "metric").code;
    return self()
        .ownMatrix(stream -> Native.pairedSimilaritiesAt(stream, left, right, leftIndices, rightIndices, code));
  }

  /**
   * Returns the pairs that the query asks for, as an unmodifiable list ordered by left index, then best score, then
   * right index. No score is held for the other pairs. For progress, or more matches than memory holds, use {@link
   * #join}.
   *
   * @throws java.util.concurrent.CancellationException if this thread is interrupted; its interrupt flag stays set
   * @throws LimitException if there are more than the query's {@link MatchQuery#withMaxMatches limit}
   */
  default List<Match> match(StringSet left, StringSet right, MatchQuery query) {
    Checks.operands(left, right);
    Structs.MatchQuery limited = requireNonNull(query, "query").forOneList();
    return MatchList.find(self(), stream -> Native.findMatches(stream, left, right, limited));
  }

  /**
   * As {@link #match}, for a set against itself: each pair comes once, with the lower index on the left. With {@link
   * MatchQuery#best}, a pair is kept if either string is among the other's best.
   */
  default List<Match> matchWithin(StringSet set, MatchQuery query) {
    requireNonNull(set, "set");
    Structs.MatchQuery limited = requireNonNull(query, "query").forOneList();
    return MatchList.find(self(), stream -> Native.findMatchesWithin(stream, set, limited));
  }

  /** Returns a join that gives what {@link #match} would, in batches. */
  default Join join(StringSet left, StringSet right, MatchQuery query) {
    Checks.operands(left, right);
    requireNonNull(query, "query");
    return new Join(self().own(stream -> Native.joinCreate(stream, left, right, query.struct()), Native::joinDestroy));
  }

  /** Returns a join that gives what {@link #matchWithin} would, in batches. */
  default Join joinWithin(StringSet set, MatchQuery query) {
    requireNonNull(set, "set");
    requireNonNull(query, "query");
    return new Join(self().own(stream -> Native.joinCreateWithin(stream, set, query.struct()), Native::joinDestroy));
  }

  private StringSet prepare(PackedStrings strings, Normalization normalization) {
    int code = requireNonNull(normalization, "normalization").code;
    Handle handle =
        self().own(stream -> Native.stringSetCreate(stream, strings, strings.groups, code), Native::stringSetDestroy);
    return new StringSet(handle, strings.size(), normalization, strings.isGrouped());
  }

  private static void requirePairs(int[] lefts, int[] rights) {
    if (requireNonNull(lefts, "leftIndices").length != requireNonNull(rights, "rightIndices").length) {
      throw new ShapeException("there are %d left indices, but %d right ones".formatted(lefts.length, rights.length));
    }
    for (int i = 0; i < lefts.length; i++) {
      if (lefts[i] < 0 || rights[i] < 0) {
        throw new IndexOutOfBoundsException("pair %d has a negative index: %d, %d".formatted(i, lefts[i], rights[i]));
      }
    }
  }

  private Scope self() {
    return (Scope) this;
  }
}
