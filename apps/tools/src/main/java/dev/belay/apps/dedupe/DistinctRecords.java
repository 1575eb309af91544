package dev.belay.apps.dedupe;

import dev.belay.Context;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.StringSet;
import dev.belay.apps.align.Records;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Keeps one representative of each set of records that are equal once normalised. The n records of a set all match each
 * other and the same other records, so joining the representatives gives the same clusters, without the n (n - 1) / 2
 * matches within the set.
 */
final class DistinctRecords {
  /** Marks a record whose fields are all blank. It matches nothing, not even another blank record. */
  private static final int BLANK = -1;

  private final List<Integer> firstRows = new ArrayList<>();
  private final int[] distinctOfRow;

  DistinctRecords(Context context, Records records, Normalization normalization) {
    distinctOfRow = new int[records.ids().size()];
    List<List<String>> fields =
        records.fields().stream().map(field -> normalized(context, field.texts(), normalization)).toList();
    Map<List<String>, Integer> numbers = new HashMap<>();
    for (int i = 0; i < distinctOfRow.length; i++) {
      int row = i;
      List<String> record = fields.stream().map(texts -> texts.get(row)).toList();
      boolean isBlank = record.stream().allMatch(String::isBlank);
      distinctOfRow[row] = isBlank ? BLANK : numbers.computeIfAbsent(record, unseen -> numbers.size());
      if (distinctOfRow[row] == firstRows.size()) {
        firstRows.add(row);
      }
    }
  }

  int size() {
    return firstRows.size();
  }

  /** Returns the representatives' texts in a column. */
  List<String> textsIn(Records.Column column) {
    return firstRows.stream().map(column.texts()::get).toList();
  }

  /** Maps the representatives' clusters to every row's. Clusters are numbered from 0, in order of first appearance. */
  int[] clustersOfRows(int[] clusters) {
    Map<Integer, Integer> numbers = new HashMap<>();
    return IntStream.range(0, distinctOfRow.length)
        .map(row -> distinctOfRow[row] == BLANK ? clusters.length + row : clusters[distinctOfRow[row]])
        .map(cluster -> numbers.computeIfAbsent(cluster, unseen -> numbers.size()))
        .toArray();
  }

  private static List<String> normalized(Context context, List<String> texts, Normalization normalization) {
    try (Scope scope = context.scope()) {
      StringSet set = scope.strings(texts, normalization);
      Map<String, String> known = new HashMap<>();
      return IntStream.range(0, texts.size())
          .mapToObj(row -> known.computeIfAbsent(texts.get(row), unseen -> set.get(row)))
          .toList();
    }
  }
}
