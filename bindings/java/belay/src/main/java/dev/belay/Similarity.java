package dev.belay;

/** A score from 0 to 1 for two strings; 1 when they are equal. Every device gives the same scores, bit for bit. */
public final class Similarity {
  private static final Similarity LEVENSHTEIN = new Similarity(101, "Levenshtein similarity");
  private static final Similarity MONGE_ELKAN = new Similarity(102, "Monge-Elkan similarity");

  final int code;
  private final String name;

  private Similarity(int code, String name) {
    this.code = code;
    this.name = name;
  }

  /** One minus the Levenshtein distance over the greater length; 1 for two empty strings. */
  public static Similarity levenshtein() {
    return LEVENSHTEIN;
  }

  /**
   * Each token's best Levenshtein similarity among the other string's tokens, averaged over the tokens and then over
   * the two directions. A string with no tokens scores 1 against another such, else 0.
   */
  public static Similarity mongeElkan() {
    return MONGE_ELKAN;
  }

  /** Returns a query for the pairs that score at least {@code threshold} (0 to 1), with a tolerance of 1e-6. */
  public MatchQuery atLeast(double threshold) {
    return new MatchQuery(this, threshold, 0);
  }

  @Override
  public String toString() {
    return name;
  }
}
