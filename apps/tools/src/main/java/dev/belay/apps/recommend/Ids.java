package dev.belay.apps.recommend;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers ids as they first come. Two match exactly, or differ only in how Unicode composes their accents. */
final class Ids {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> firstSpellings = new ArrayList<>();

  int numberOf(String id) {
    int number = numbers.computeIfAbsent(Normalizer.normalize(id, Normalizer.Form.NFC), unused -> numbers.size());
    if (number == firstSpellings.size()) {
      firstSpellings.add(id);
    }
    return number;
  }

  List<String> all() {
    return List.copyOf(firstSpellings);
  }
}
