package dev.belay;

import java.io.Serializable;

/**
 * How the strings of a {@link StringSet} are prepared. Only sets whose normalisations are equal can be compared.
 *
 * <p>Whatever the order of the calls, camel case is split first, then accents are dropped, then words are extracted,
 * then tokens are sorted. Immutable.
 */
public final class Normalization implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int WORDS = Constants.NORMALIZE_WORDS;
  private static final int SPLIT_CAMEL_CASE = Constants.NORMALIZE_SPLIT_CAMEL_CASE;
  private static final int DROP_ACCENTS = Constants.NORMALIZE_DROP_ACCENTS;
  private static final int SORT_TOKENS = Constants.NORMALIZE_SORT_TOKENS;

  private static final Normalization NO_STEPS = new Normalization(Constants.NORMALIZE_NONE);
  private static final Normalization ONLY_WORDS = new Normalization(WORDS);

  final int code;

  private Normalization(int code) {
    this.code = code;
  }

  /** Leaves strings as they are. Tokens are split at Unicode white space. */
  public static Normalization none() {
    return NO_STEPS;
  }

  /**
   * Applies Unicode's NFKC_Casefold, and keeps the runs of letters, marks and numbers, joined by one space. That fold
   * drops default-ignorable code points, such as the soft hyphen, and makes canonically equivalent strings equal.
   */
  public static Normalization words() {
    return ONLY_WORDS;
  }

  /**
   * Returns a copy that also turns "parseHTMLPage" into "parse HTML Page". A space goes before an upper-case letter
   * that follows a lower-case letter or a digit, or that follows an upper-case letter and precedes a lower-case one.
   */
  public Normalization splittingCamelCase() {
    return new Normalization(code | SPLIT_CAMEL_CASE);
  }

  /**
   * Returns a copy that also drops the diacritics of Latin, Greek and Cyrillic letters, composed or not. Other scripts
   * keep their marks.
   */
  public Normalization droppingAccents() {
    return new Normalization(code | DROP_ACCENTS);
  }

  /**
   * Returns a copy that also puts the tokens in the order of their code points, joined by one space. Under {@link
   * #words}, "Smith, John" then equals "John Smith".
   */
  public Normalization sortingTokens() {
    return new Normalization(code | SORT_TOKENS);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Normalization that && code == that.code;
  }

  @Override
  public int hashCode() {
    return code;
  }

  @Override
  public String toString() {
    return (has(WORDS) ? "words" : "none")
        + (has(SPLIT_CAMEL_CASE) ? ", splitting camel case" : "")
        + (has(DROP_ACCENTS) ? ", dropping accents" : "")
        + (has(SORT_TOKENS) ? ", sorting tokens" : "");
  }

  private boolean has(int step) {
    return (code & step) != 0;
  }
}
