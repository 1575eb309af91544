package dev.belay;

/** Which pairs {@link Scope#match} returns. Start from {@link Similarity#atLeast}. Immutable. */
public final class MatchQuery {
  final Similarity similarity;
  final double threshold;

  /** 0 for the default. */
  final long maxMatches;

  MatchQuery(Similarity similarity, double threshold, long maxMatches) {
    this.similarity = similarity;
    this.threshold = threshold;
    this.maxMatches = maxMatches;
  }

  /** Returns a copy that fails with a {@link LimitException} beyond this many matches. Results are never cut short. */
  public MatchQuery withMaxMatches(int limit) {
    return new MatchQuery(similarity, threshold, Checks.positive(limit, "the limit on matches"));
  }

  @Override
  public String toString() {
    return similarity + " >= " + threshold;
  }
}
