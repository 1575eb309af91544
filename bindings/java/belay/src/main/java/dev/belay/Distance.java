package dev.belay;

/** A count of edits between two strings; 0 when they are equal. */
public final class Distance {
  private static final Distance LEVENSHTEIN = new Distance(1, "Levenshtein distance");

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

  @Override
  public String toString() {
    return name;
  }
}
