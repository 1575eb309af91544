package dev.belay;

import java.util.List;
import java.util.Objects;

/**
 * An immutable list of strings, normalised and laid out on a device once for any number of queries. Make it with {@link
 * Scope#strings}. The unit of comparison is the code point; an unpaired surrogate counts as one.
 */
public final class StringSet extends DeviceObject implements Resource {
  private final int size;
  private final Normalization normalization;
  private final boolean grouped;

  StringSet(Handle handle, int size, Normalization normalization, boolean grouped) {
    super(handle);
    this.size = size;
    this.normalization = normalization;
    this.grouped = grouped;
  }

  /** Returns the number of strings, which keep the indices they had in their {@link List}. */
  public int size() {
    return size;
  }

  /** Returns how the strings were prepared. */
  public Normalization normalization() {
    return normalization;
  }

  /** Returns whether the strings have group keys. If so, whatever is matched against them needs keys too. */
  public boolean isGrouped() {
    return grouped;
  }

  /** Returns one string as it is compared, after normalisation. */
  public String get(int index) {
    int[] codePoints = new int[Checks.arrayLength(Native.stringSetGetLength(this, Checks.index(index, "index")))];
    MemoryRetry.run(() -> Native.stringSetRead(this, index, HostArray.of(codePoints).carrying(ElementType.U32)));
    return new String(codePoints, 0, codePoints.length);
  }

  /**
   * Matches a string, normalised as this set was, against the set. The list is unmodifiable and ordered by best score,
   * then index; each match's left index is 0, and its right one is in this set.
   *
   * <p>This is the call for a service: it needs no {@link Scope}, and searches that threads make at the same time share
   * one pass over the set.
   *
   * @throws java.util.concurrent.CancellationException if it takes long and this thread is interrupted; its interrupt
   *     flag stays set
   */
  public List<Match> search(String string, MatchQuery query) {
    return search(PackedStrings.of(string), query);
  }

  /** As {@link #search(String, MatchQuery)}, for many strings at once. Left indices are into the list. */
  public List<Match> search(List<String> strings, MatchQuery query) {
    return search(PackedStrings.of(strings), query);
  }

  /** As {@link #search(String, MatchQuery)}, among the strings of one group of a grouped set. */
  public List<Match> search(String string, long group, MatchQuery query) {
    return search(List.of(Objects.requireNonNull(string, "string")), new long[] {group}, query);
  }

  /** As {@link #search(List, MatchQuery)}, in a grouped set: string i is sought in the group {@code groups[i]}. */
  public List<Match> search(List<String> strings, long[] groups, MatchQuery query) {
    return search(PackedStrings.of(strings, groups), query);
  }

  private List<Match> search(PackedStrings strings, MatchQuery query) {
    Structs.MatchQuery struct = Objects.requireNonNull(query, "query").forOneList();
    return MatchList.take(
        MemoryRetry.call(() -> Native.stringSetSearch(this, Constants.UTF16, strings, strings.groups, struct)));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }

  @Override
  public String toString() {
    return "%d strings (normalisation: %s) on %s".formatted(size, normalization, context().device().id());
  }
}
