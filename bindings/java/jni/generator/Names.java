import java.util.Locale;
import java.util.regex.Pattern;

/** Java's names for C's. */
final class Names {
  private static final Pattern WORD_START = Pattern.compile("_(.)");

  private Names() {}

  static String unprefixed(String name) {
    return name.replaceFirst("^belay_", "");
  }

  /** Turns {@code belay_string_set} into {@code stringSet}. */
  static String member(String name) {
    return WORD_START.matcher(unprefixed(name)).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
  }

  /** Turns {@code belay_string_set} into {@code StringSet}. */
  static String type(String name) {
    return member("_" + unprefixed(name));
  }
}
