package dev.belay;

import java.io.Serializable;
import java.util.Objects;

/**
 * Which pairs {@link Scope#match}, a {@link Join} or {@link StringSet#search} gives. Start from {@link
 * Similarity#atLeast} or {@link Similarity#best}; with both, a pair must meet both. Immutable.
 */
public final class MatchQuery implements Serializable {
  private static final long serialVersionUID = 1;

  private final Similarity similarity;

  // The last two are 0 if they have not been set.
  private final int metric;
  private final double threshold;
  private final long best;
  private final long maxMatches;

  MatchQuery(Similarity similarity, double threshold, long best, long maxMatches) {
    this.similarity = similarity;
    this.metric = similarity.code;
    this.threshold = threshold;
    this.best = best;
    this.maxMatches = maxMatches;
  }

  /** Returns a copy for the pairs that score at least {@code newThreshold} (0 to 1), with a tolerance of 1e-6. */
  public MatchQuery atLeast(double newThreshold) {
    return new MatchQuery(similarity, newThreshold, best, maxMatches);
  }

  /** Returns a copy in which each left string keeps only its {@code count} best matches; ties go to the lower index. */
  public MatchQuery best(int count) {
    return new MatchQuery(similarity, threshold, Checks.positive(count, "the count of best matches"), maxMatches);
  }

  /**
   * Returns a copy that fails with a {@link LimitException} beyond this many matches. Results are never cut short.
   * Without it the limit is 100,000,000, except in a {@link Join}, which has none. One list holds at most 715,827,879,
   * whatever the limit.
   */
  public MatchQuery withMaxMatches(long limit) {
    return new MatchQuery(similarity, threshold, best, Checks.positive(limit, "the limit on matches"));
  }

  /** Returns the metric. */
  public Similarity similarity() {
    return similarity;
  }

  /** Returns the least score that matches; 0 if none was set. */
  public double threshold() {
    return threshold;
  }

  /** Returns how many matches each left string keeps; 0 for all. */
  public int bestCount() {
    return (int) best;
  }

  /** Returns the limit that {@link #withMaxMatches} set; 0 if none was. */
  public long maxMatches() {
    return maxMatches;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MatchQuery that
        && metric == that.metric
        && Double.compare(threshold, that.threshold) == 0
        && best == that.best
        && maxMatches == that.maxMatches;
  }

  @Override
  public int hashCode() {
    return Objects.hash(metric, threshold, best, maxMatches);
  }

  @Override
  public String toString() {
    return similarity + " >= " + threshold + (best == 0 ? "" : ", best " + best);
  }

  Structs.MatchQuery struct() {
    return new Structs.MatchQuery(threshold, best, maxMatches, metric);
  }

  /** For matches that are returned together: the work stops as soon as they are more than one Java list holds. */
  Structs.MatchQuery forOneList() {
    return new Structs.MatchQuery(threshold, best, Math.min(maxMatches, MatchList.MAX_SIZE), metric);
  }
}
