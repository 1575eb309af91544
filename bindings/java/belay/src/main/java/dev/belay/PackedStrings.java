package dev.belay;

import java.util.List;
import java.util.Objects;

/** Strings end to end in one array, with their group keys, so that any number cross to native code in one call. */
final class PackedStrings {
  /** A longer list is measured before it is copied, since the copy could exhaust the heap. */
  private static final int LARGE_LIST = 1 << 22;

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
    return new PackedStrings(Objects.requireNonNull(string, "string").toCharArray(), new int[] {string.length()}, null);
  }

  static PackedStrings of(List<String> strings) {
    int count = Objects.requireNonNull(strings, "strings").size();
    Limits.require("strings", count, "strings", Limits.STRINGS_PER_SET);
    if (count > LARGE_LIST) {
      requireRoom(strings.stream().filter(Objects::nonNull).mapToLong(String::length).sum());
    }
    String[] all = Checks.elements(strings.toArray(new String[0]), "string");
    int[] lengths = new int[all.length];
    long total = 0;
    for (int i = 0; i < all.length; i++) {
      lengths[i] = all[i].length();
      total += lengths[i];
    }
    requireRoom(total);
    char[] text = new char[(int) total];
    int end = 0;
    for (String string : all) {
      string.getChars(0, string.length(), text, end);
      end += string.length();
    }
    return new PackedStrings(text, lengths, null);
  }

  PackedStrings inGroups(long... keys) {
    if (Objects.requireNonNull(keys, "groups").length != size()) {
      throw new ShapeException("there are %d strings, but %d group keys".formatted(size(), keys.length));
    }
    return new PackedStrings(text, lengths, keys);
  }

  int size() {
    return lengths.length;
  }

  boolean isGrouped() {
    return groups != null;
  }

  private static void requireRoom(long characters) {
    Limits.require("strings", characters, "characters", Checks.MAX_ARRAY_LENGTH);
  }
}
