package dev.belay.apps.recommend;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers ids in order of first appearance. Two ids are the same if they are equal in Unicode NFC. */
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
