package dev.belay;

/** A count of edits between two strings; 0 when they are equal. */
public final class Distance {
  private static final Distance LEVENSHTEIN = new Distance(Constants.DISTANCE_LEVENSHTEIN, "Levenshtein distance");
  private static final Distance OSA = new Distance(Constants.DISTANCE_OSA, "OSA distance");
  private static final Distance INDEL = new Distance(Constants.DISTANCE_INDEL, "Indel distance");

  final int code;
  private final String name;

  private Distance(int code, String name) {
    this.code = code;
    this.name = name;
  }

  /** The fewest insertions, deletions and substitutions of code points. */
  public static Distance levenshtein() {
    return LEVENSHTEIN;
  }

  /**
   * Optimal string alignment: as {@link #levenshtein}, but a transposition of two adjacent code points is one edit too,
   * and no code point is edited twice.
   */
  public static Distance osa() {
    return OSA;
  }

  /** The fewest insertions and deletions of code points. */
  public static Distance indel() {
    return INDEL;
  }

  @Override
  public String toString() {
    return name;
  }
}
