package dev.belay;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A list of strings that threads may add to and remove from while others search. Make it with {@link
 * Scope#searchIndex}.
 *
 * <p>Each string has an id, which counts from 0 in the order of adding and is never reused. A search sees the list as
 * it was at one moment during the call, and never waits for a change. Changes run one at a time. A change of size m to
 * a list of size n costs O(m log n), amortised; an occasional one rebuilds a large part of the list.
 */
public final class SearchIndex extends DeviceObject implements Resource {
  /** The 32-bit words in a {@code belay_hit}. */
  private static final int HIT_WORDS = 4;

  private final Normalization normalization;

  /**
   * A string that a search found.
   *
   * @param id what {@link #add(String)} returned for it
   * @param score its similarity to the string that was sought
   */
  public record Hit(long id, float score) {}

  SearchIndex(Handle handle, Normalization normalization) {
    super(handle);
    this.normalization = normalization;
  }

  /** Returns how the strings are prepared. */
  public Normalization normalization() {
    return normalization;
  }

  /** Returns the number of strings that have been added and not removed. */
  public int size() {
    return (int) Native.searchIndexGetCount(this);
  }

  /** Adds a string, and returns its id. */
  public long add(String string) {
    return add(PackedStrings.of(string));
  }

  /** Adds all the strings or, if it fails, none. Their ids are consecutive, and it returns the first. */
  public long add(List<String> strings) {
    return add(PackedStrings.of(strings));
  }

  private long add(PackedStrings strings) {
    return MemoryRetry.call(() -> Native.searchIndexAdd(this, Constants.UTF16, strings));
  }

  /** Removes the string with this id, and returns whether there was one. */
  public boolean remove(long stringId) {
    return MemoryRetry.call(() -> Native.searchIndexRemove(this, stringId));
  }

  /**
   * Returns what {@link StringSet#search(String, MatchQuery)} would find in a set of the strings, as an unmodifiable
   * list ordered by best score, then id.
   *
   * @throws IllegalArgumentException for {@link Similarity#ngramCosine}, under which each change would alter every
   *     string's weights
   */
  public List<Hit> search(String string, MatchQuery query) {
    PackedStrings wanted = PackedStrings.of(string);
    Structs.MatchQuery struct = Objects.requireNonNull(query, "query").forOneList();
    int[] words = MemoryRetry.call(() -> Native.searchIndexSearch(this, wanted, struct));
    return IntStream.range(0, words.length / HIT_WORDS).mapToObj(i -> hitAt(words, i * HIT_WORDS)).toList();
  }

  private static Hit hitAt(int[] words, int first) {
    long stringId = Integer.toUnsignedLong(words[first]) | (long) words[first + 1] << Integer.SIZE;
    return new Hit(stringId, Float.intBitsToFloat(words[first + 2]));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }

  @Override
  public String toString() {
    return "search index (normalisation: %s) on %s".formatted(normalization, context().device().id());
  }
}
