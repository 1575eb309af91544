package dev.belay.apps.align;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a header calls a column. One word of the name decides, as in "Class ID", "mouse_id" or "prefLabel". */
enum ColumnName {
  ID("id", "identifier", "iri", "uri", "curie", "code", "key"),
  LABEL("label", "name", "title", "term", "text"),
  GROUP("group", "cluster", "block", "partition"),
  LEFT("left", "source", "subject"),
  RIGHT("right", "target", "object");

  private static final int MAX_WORDS = 3;
  private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

  private final Set<String> words;

  ColumnName(String... words) {
    this.words = Set.of(words);
  }

  /** Digits are what tells most ids from names: "ID_0042" is data. */
  static boolean hasDigit(String cell) {
    return DIGIT.matcher(cell).find();
  }

  boolean matches(String cell) {
    String[] parts = WORD_BREAK.split(cell);
    return !hasDigit(cell)
        && parts.length <= MAX_WORDS
        && Arrays.stream(parts).anyMatch(part -> words.contains(part.toLowerCase(Locale.ROOT)));
  }
}
