package dev.belay.apps.align;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One side of an alignment.
 *
 * @param ids in the order of their file; each has any number of labels
 * @param labels in the order of their ids, so that one id's labels are adjacent
 * @param ontology the IRI of the ontology that the ids belong to, if there is one
 */
public record Labels(List<String> ids, List<Label> labels, Optional<String> ontology) {
  /** The group of every label, when groups are not in use. */
  static final String NO_GROUP = "";

  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

  /**
   * One name of an id, or one record of it.
   *
   * @param owner the index of the id
   * @param fields a text for each column that is compared, which is empty where the record has none
   */
  public record Label(int owner, List<String> fields, String group) {
    /** Returns the name, or a record's fields as one text. */
    public String text() {
      return String.join(" | ", fields);
    }
  }

  /** Copies the lists. */
  public Labels {
    ids = List.copyOf(ids);
    labels = List.copyOf(labels);
  }

  /** Whether a text may be an id, which has to be printed on one line and without loss. */
  static boolean isPrintable(String id) {
    return !UNPRINTABLE.matcher(id).find();
  }

  boolean hasGroups() {
    return !labels.get(0).group().equals(NO_GROUP);
  }

  /** Returns the groups that the other side lacks, in order. */
  List<String> groupsNotIn(Labels other) {
    Set<String> theirs = other.labels.stream().map(Label::group).collect(toSet());
    return labels.stream().map(Label::group).distinct().filter(group -> !theirs.contains(group)).toList();
  }

  /** Returns the index of the id that has this label. */
  public int ownerOf(int label) {
    return labels.get(label).owner();
  }

  /** Returns the id that has this label. */
  public String idOf(int label) {
    return ids.get(ownerOf(label));
  }

  /** Takes ids and labels in any order, and drops repeats. */
  static final class Builder {
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private String ontology;

    private record Entry(int index, Set<Label> labels) {}

    /** Adds an id, and returns whether it is new. */
    boolean addId(String id) {
      return entries.putIfAbsent(id, new Entry(entries.size(), new LinkedHashSet<>())) == null;
    }

    /** Gives a label to an id that has been added. */
    void addLabel(String id, List<String> fields, String group) {
      Entry entry = entries.get(id);
      entry.labels().add(new Label(entry.index(), fields, group));
    }

    void setOntology(String iri) {
      ontology = iri;
    }

    Labels build() {
      List<Label> labels = entries.values().stream().flatMap(entry -> entry.labels().stream()).toList();
      return new Labels(new ArrayList<>(entries.keySet()), labels, Optional.ofNullable(ontology));
    }
  }
}
