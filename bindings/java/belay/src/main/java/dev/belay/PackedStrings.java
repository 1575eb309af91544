package dev.belay;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Strings end to end in one array, with their group keys, so that any number cross to native code in one call. */
final class PackedStrings {
  /** A longer list is measured before it is copied, since the copy could exhaust the heap. */
  private static final int LARGE_LIST = 1 << 22;

  /** The limit on a string applies after normalisation, but native code does not even read one longer than this. */
  private static final int MAX_RAW_LENGTH = 4 * Limits.STRING_LENGTH;

  private static final int BLOCK = 512;
  private static final int MAX_GUESSED_LENGTH = 1 << 25;

  /** May have unused space after the last string. */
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
    Object[] all = strings.toArray();
    requireKeyForEach(all.length, groups); // The list may have changed, and native code reads a key for each string.

    // Strings are scattered in the heap. Measuring a block first overlaps its cache misses, so copying it has none.
    int[] lengths = new int[all.length];
    char[] text = new char[likelyLength(all)];
    int end = 0;
    for (int first = 0; first < all.length; first += BLOCK) {
      int blockEnd = Math.min(first + BLOCK, all.length);
      if (end + measure(all, first, blockEnd, lengths) > text.length) {
        long total = end + measure(all, first, all.length, lengths);
        requireRoom(total);
        text = Arrays.copyOf(text, (int) total);
      }
      for (int i = first; i < blockEnd; i++) {
        ((String) all[i]).getChars(0, lengths[i], text, end);
        end += lengths[i];
      }
    }
    return new PackedStrings(text, lengths, groups);
  }

  /** Estimates the total length from a sample, with a margin. Returns 0 for few strings, or too large an estimate. */
  private static int likelyLength(Object[] all) {
    int step = all.length / BLOCK;
    long sampled = 0;
    for (int i = 0; step > 0 && i < BLOCK; i++) {
      sampled += all[i * step] instanceof String string ? string.length() : 0;
    }
    long likely = sampled * all.length / BLOCK * 9 / 8;
    return likely <= MAX_GUESSED_LENGTH ? (int) likely : 0;
  }

  /** Stores the lengths of some strings, and returns their sum. */
  private static long measure(Object[] all, int first, int end, int[] lengths) {
    long total = 0;
    for (int i = first; i < end; i++) {
      if (all[i] == null) {
        throw new NullPointerException("string " + i + " is null");
      }
      lengths[i] = lengthOf((String) all[i], i);
      total += lengths[i];
    }
    return total;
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
