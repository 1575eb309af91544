package dev.belay;

import java.util.List;
import java.util.Objects;

/** Strings end to end in one array, with their group keys, so that any number cross to native code in one call. */
final class PackedStrings {
  /** A longer list is measured before it is copied, since the copy could exhaust the heap. */
  private static final int LARGE_LIST = 1 << 22;

  /** The limit on a string applies after normalisation, but native code does not even read one longer than this. */
  private static final int MAX_RAW_LENGTH = 4 * Limits.STRING_LENGTH;

  final char[] text;
  final int[] lengths;

  /** A key for each string, or null. */
  final long[] groups;

  private PackedStrings(char[] text, int[] lengths, long[] groups) {
    this.text = text;
    this.lengths = lengths;
    this.groups = groups;
  }

  static PackedStrings of(String string) {
    int[] lengths = {lengthOf(Objects.requireNonNull(string, "string"), 0)};
    return new PackedStrings(string.toCharArray(), lengths, null);
  }

  static PackedStrings of(List<String> strings) {
    return pack(strings, null);
  }

  static PackedStrings of(List<String> strings, long[] groups) {
    return pack(strings, Objects.requireNonNull(groups, "groups"));
  }

  int size() {
    return lengths.length;
  }

  boolean isGrouped() {
    return groups != null;
  }

  private static PackedStrings pack(List<String> strings, long[] groups) {
    int count = Objects.requireNonNull(strings, "strings").size();
    Limits.require("strings", count, "strings", Limits.STRINGS_PER_SET);
    requireKeyForEach(count, groups);
    if (count > LARGE_LIST) {
      requireRoom(strings.stream().filter(Objects::nonNull).mapToLong(String::length).sum());
    }
    String[] all = Checks.elements(strings.toArray(new String[0]), "string");
    requireKeyForEach(all.length, groups); // The list may have changed, and native code reads a key for each string.
    int[] lengths = new int[all.length];
    long total = 0;
    for (int i = 0; i < all.length; i++) {
      lengths[i] = lengthOf(all[i], i);
      total += lengths[i];
    }
    requireRoom(total);
    char[] text = new char[(int) total];
    int end = 0;
    for (String string : all) {
      string.getChars(0, string.length(), text, end);
      end += string.length();
    }
    return new PackedStrings(text, lengths, groups);
  }

  private static void requireKeyForEach(int count, long[] groups) {
    if (groups != null && groups.length != count) {
      throw new ShapeException("there are %d strings, but %d group keys".formatted(count, groups.length));
    }
  }

  private static int lengthOf(String string, int index) {
    if (string.length() > MAX_RAW_LENGTH) {
      throw new LimitException(
          "strings: string %d is longer than the limit of %d code points".formatted(index, Limits.STRING_LENGTH));
    }
    return string.length();
  }

  private static void requireRoom(long characters) {
    Limits.require("strings", characters, "characters", Checks.MAX_ARRAY_LENGTH);
  }
}
