package dev.belay;

import java.io.Serializable;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * Which pairs {@link Scope#match}, a {@link Join} or {@link StringSet#search} gives. Start from
 * {@link Similarity#atLeast}, {@link Similarity#best} or {@link Similarity#withinEdits}; a pair must meet every
 * condition that is set. Immutable.
 */
public final class MatchQuery implements Serializable {
  private static final long serialVersionUID = 1;

  private final Similarity similarity;

  // The last four are 0 if they have not been set.
  private final int metric;
  private final double threshold;
  private final long best;
  private final long maxMatches;
  private final int flags;
  private final int maxEdits;

  MatchQuery(Similarity similarity) {
    this(similarity, 0, 0, 0, 0, 0);
  }

  private MatchQuery(Similarity similarity, double threshold, long best, long maxMatches, int flags, int maxEdits) {
    this.similarity = similarity;
    this.metric = similarity.code;
    this.threshold = threshold;
    this.best = best;
    this.maxMatches = maxMatches;
    this.flags = flags;
    this.maxEdits = maxEdits;
  }

  /** Returns a copy for the pairs that score at least {@code newThreshold} (0 to 1), with a tolerance of 1e-6. */
  public MatchQuery atLeast(double newThreshold) {
    return new MatchQuery(similarity, newThreshold, best, maxMatches, flags, maxEdits);
  }

  /** Returns a copy in which each left string keeps only its {@code count} best matches; ties go to the lower index. */
  public MatchQuery best(int count) {
    Checks.positive(count, "the count of best matches");
    return new MatchQuery(similarity, threshold, count, maxMatches, flags, maxEdits);
  }

  /**
   * Returns a copy for the pairs whose {@link Distance} is at most {@code edits}. Their scores are still similarities.
   * Matching refuses it unless the metric is {@link Similarity#levenshtein}, {@link Similarity#osa} or {@link
   * Similarity#indel}.
   */
  public MatchQuery withinEdits(int edits) {
    Checks.size(edits, "the count of edits");
    return new MatchQuery(similarity, threshold, best, maxMatches, flags | Constants.MATCH_WITHIN_EDITS, edits);
  }

  /** Returns a copy under which a string with no tokens matches nothing, not even another string with no tokens. */
  public MatchQuery ignoringBlanks() {
    return new MatchQuery(similarity, threshold, best, maxMatches, flags | Constants.MATCH_IGNORE_BLANKS, maxEdits);
  }

  /**
   * Returns a copy that fails with a {@link LimitException} beyond this many matches. Results are never truncated. By
   * default the limit is 100,000,000, except in a {@link Join}, which has none. One list holds at most 715,827,879,
   * whatever the limit.
   */
  public MatchQuery withMaxMatches(long limit) {
    return new MatchQuery(similarity, threshold, best, Checks.positive(limit, "the limit on matches"), flags, maxEdits);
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

  /** Returns the limit that {@link #withinEdits} set, if any. */
  public OptionalInt maxEdits() {
    return (flags & Constants.MATCH_WITHIN_EDITS) == 0 ? OptionalInt.empty() : OptionalInt.of(maxEdits);
  }

  /** Returns whether {@link #ignoringBlanks} was called. */
  public boolean ignoresBlanks() {
    return (flags & Constants.MATCH_IGNORE_BLANKS) != 0;
  }

  /** Returns the limit that {@link #withMaxMatches} set; 0 if none was set. */
  public long maxMatches() {
    return maxMatches;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MatchQuery that
        && metric == that.metric
        && Double.compare(threshold, that.threshold) == 0
        && best == that.best
        && maxMatches == that.maxMatches
        && flags == that.flags
        && maxEdits == that.maxEdits;
  }

  @Override
  public int hashCode() {
    return Objects.hash(metric, threshold, best, maxMatches, flags, maxEdits);
  }

  @Override
  public String toString() {
    return similarity + " >= " + threshold
        + (maxEdits().isPresent() ? ", within " + maxEdits + " edits" : "")
        + (best == 0 ? "" : ", best " + best)
        + (ignoresBlanks() ? ", ignoring blanks" : "");
  }

  Structs.MatchQuery struct() {
    return new Structs.MatchQuery(threshold, best, maxMatches, metric, flags, maxEdits);
  }

  /** For matches that are returned together: the work stops as soon as they no longer fit in a Java list. */
  Structs.MatchQuery forOneList() {
    return new Structs.MatchQuery(threshold, best, Math.min(maxMatches, MatchList.MAX_SIZE), metric, flags, maxEdits);
  }
}
