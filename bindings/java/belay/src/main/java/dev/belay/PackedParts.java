package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** A new network's parts, as the glue takes them. */
final class PackedParts {
  final Object[] arrays;

  /** For each array, its part and the rest of its {@link HostArray}. */
  final long[] words;

  PackedParts(Map<NetworkPart, HostArray> parts) {
    // One snapshot, so that the two arrays agree even if the map is changing.
    Map.Entry<?, ?>[] entries = parts.entrySet().toArray(new Map.Entry<?, ?>[0]);
    arrays = new Object[entries.length];
    words = new long[(1 + HostArray.WORDS) * entries.length];
    for (int i = 0; i < entries.length; i++) {
      NetworkPart part = (NetworkPart) requireNonNull(entries[i].getKey(), "a part's name is null");
      HostArray source = (HostArray) requireNonNull(entries[i].getValue(), () -> part + " is null");
      int first = (1 + HostArray.WORDS) * i;
      arrays[i] = source.array;
      words[first] = part.code;
      source.pack(words, first + 1);
    }
  }
}
