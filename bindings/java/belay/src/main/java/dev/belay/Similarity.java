package dev.belay;

import java.io.Serializable;

/** A score from 0 to 1 for two strings; 1 when they are equal. Every device gives the same scores, bit for bit. */
public final class Similarity implements Serializable {
  private static final long serialVersionUID = 1;

  private static final Similarity LEVENSHTEIN =
      new Similarity(Constants.SIMILARITY_LEVENSHTEIN, "Levenshtein similarity");
  private static final Similarity OSA = new Similarity(Constants.SIMILARITY_OSA, "OSA similarity");
  private static final Similarity INDEL = new Similarity(Constants.SIMILARITY_INDEL, "Indel similarity");
  private static final Similarity JARO = new Similarity(Constants.SIMILARITY_JARO, "Jaro similarity");
  private static final Similarity JARO_WINKLER =
      new Similarity(Constants.SIMILARITY_JARO_WINKLER, "Jaro-Winkler similarity");
  private static final Similarity TOKEN_JACCARD =
      new Similarity(Constants.SIMILARITY_TOKEN_JACCARD, "token Jaccard similarity");
  private static final Similarity MONGE_ELKAN =
      new Similarity(Constants.SIMILARITY_MONGE_ELKAN, "Monge-Elkan similarity");
  private static final Similarity MONGE_ELKAN_JARO_WINKLER =
      new Similarity(Constants.SIMILARITY_MONGE_ELKAN_JARO_WINKLER, "Monge-Elkan Jaro-Winkler similarity");
  private static final Similarity NGRAM_COSINE =
      new Similarity(Constants.SIMILARITY_NGRAM_COSINE, "n-gram cosine similarity");

  final int code;
  private final String name;

  private Similarity(int code, String name) {
    this.code = code;
    this.name = name;
  }

  /** {@code 1 - d / max(m, n)}, for the Levenshtein distance d and the lengths m and n; 1 for two empty strings. */
  public static Similarity levenshtein() {
    return LEVENSHTEIN;
  }

  /**
   * {@code 1 - d / max(m, n)}, for the {@link Distance#osa} distance d and the lengths m and n; 1 for two empty
   * strings.
   */
  public static Similarity osa() {
    return OSA;
  }

  /**
   * {@code 1 - d / (m + n)}, for the {@link Distance#indel} distance d and the lengths m and n; 1 for two empty
   * strings.
   */
  public static Similarity indel() {
    return INDEL;
  }

  /** The Jaro similarity, which counts the code points that match at nearby positions, and their transpositions. */
  public static Similarity jaro() {
    return JARO;
  }

  /**
   * {@code j + 0.1 * p * (1 - j)} when the {@link #jaro} score j is above 0.7, else j. Here p is the length of the
   * common prefix in code points, at most 4.
   */
  public static Similarity jaroWinkler() {
    return JARO_WINKLER;
  }

  /**
   * The Jaccard index of the strings' sets of tokens: the size of the intersection divided by the size of the union. A
   * string with no tokens scores 1 against another with none, else 0.
   */
  public static Similarity tokenJaccard() {
    return TOKEN_JACCARD;
  }

  /**
   * Each token's best Levenshtein similarity among the other string's tokens, averaged over the tokens and then over
   * the two directions. A string with no tokens scores 1 against another with none, else 0.
   */
  public static Similarity mongeElkan() {
    return MONGE_ELKAN;
  }

  /** As {@link #mongeElkan}, comparing tokens by {@link #jaroWinkler}. */
  public static Similarity mongeElkanJaroWinkler() {
    return MONGE_ELKAN_JARO_WINKLER;
  }

  /**
   * The cosine of the strings' TF-IDF vectors over 3-grams, as scikit-learn's {@code char_wb} with smoothed IDF. A
   * string with no tokens scores 1 against another with none, else 0.
   *
   * <p>The IDF is taken over all the strings of both sets, repeated and blank ones included, whatever their groups. A
   * set that is used as both sides counts once. In a {@linkplain StringSet#search search} it is over the searched set
   * alone.
   */
  public static Similarity ngramCosine() {
    return NGRAM_COSINE;
  }

  /** Returns a query for the pairs that score at least {@code threshold} (0 to 1), with a tolerance of 1e-6. */
  public MatchQuery atLeast(double threshold) {
    return new MatchQuery(this).atLeast(threshold);
  }

  /** Returns a query for each left string's {@code count} best matches, however poor; ties go to the lower index. */
  public MatchQuery best(int count) {
    return atLeast(0).best(count);
  }

  /** Returns a query for the pairs that are at most {@code edits} edits apart; see {@link MatchQuery#withinEdits}. */
  public MatchQuery withinEdits(int edits) {
    return atLeast(0).withinEdits(edits);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Similarity that && code == that.code;
  }

  @Override
  public int hashCode() {
    return code;
  }

  @Override
  public String toString() {
    return name;
  }
}
