package dev.belay;

/** How the strings of a {@link StringSet} are prepared. Only sets that were prepared alike can be compared. */
public final class Normalization {
  private static final Normalization NONE = new Normalization(0, "none");
  private static final Normalization WORDS = new Normalization(1, "words");

  final int code;
  private final String name;

  private Normalization(int code, String name) {
    this.code = code;
    this.name = name;
  }

  /** Leaves strings as they are. Tokens are split at Unicode white space. */
  public static Normalization none() {
    return NONE;
  }

  /** Applies NFKC with case folding, and keeps the runs of letters, marks and numbers, joined by one space. */
  public static Normalization words() {
    return WORDS;
  }

  @Override
  public String toString() {
    return name;
  }
}
