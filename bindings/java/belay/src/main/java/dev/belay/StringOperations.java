package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** The part of a {@link Scope} that prepares and compares strings. */
public sealed interface StringOperations permits Scope {
  /** Returns the strings, normalised and ready to be compared. */
  default StringSet strings(List<String> strings, Normalization normalization) {
    String[] all = requireNonNull(strings, "strings").toArray(new String[0]);
    requireNonNull(normalization, "normalization");
    Handle handle = self().own(stream -> StringSet.create(stream, all, normalization), Native::stringSetDestroy);
    return new StringSet(handle, all.length, normalization);
  }

  /** Returns an i32 matrix with a row for each left string and a column for each right one. */
  default Matrix distances(StringSet left, StringSet right, Distance metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.distances(stream, left, right, code));
  }

  /** As {@link #distances}, into a matrix of any integer type that can hold the length of the longest string. */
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

  /**
   * Returns the pairs that the query asks for, as an unmodifiable list ordered by left index, then best score, then
   * right index. No score is held for the other pairs.
   */
  default List<Match> match(StringSet left, StringSet right, MatchQuery query) {
    Checks.operands(left, right);
    int code = requireNonNull(query, "query").similarity.code;
    return new MatchList(
        self().call(stream -> Native.findMatches(stream, left, right, code, query.threshold, query.maxMatches)));
  }

  private Scope self() {
    return (Scope) this;
  }
}
