package dev.belay.samples.align;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One side of an alignment: ids in the order of their file, each with any number of labels. */
final class Labels {
  private final List<String> ids = new ArrayList<>();
  private final Map<String, Integer> indexOfId = new HashMap<>();
  private final List<String> texts = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();

  /** Adds an id, and returns whether it is new. */
  boolean addId(String id) {
    return indexOfId.putIfAbsent(id, ids.size()) == null && ids.add(id);
  }

  /** Gives a label to an id that has been added. */
  void addLabel(String id, String text) {
    owners.add(indexOfId.get(id));
    texts.add(text);
  }

  boolean hasId(String id) {
    return indexOfId.containsKey(id);
  }

  String id(int index) {
    return ids.get(index);
  }

  /** Returns the labels of all ids. */
  List<String> texts() {
    return Collections.unmodifiableList(texts);
  }

  /** Returns the index of the id that has the label at this index of {@link #texts}. */
  int ownerOf(int label) {
    return owners.get(label);
  }
}
