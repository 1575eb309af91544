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
 * One of each set of records that are equal once normalised. Those all match each other, and the same others, so a join
 * of these gives the clusters without their n (n - 1) / 2 matches.
 */
final class DistinctRecords {
  /** A record with no field matches nothing, not even its equal. */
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

  /** Returns these records' texts in a column. */
  List<String> textsIn(Records.Column column) {
    return firstRows.stream().map(column.texts()::get).toList();
  }

  /** Given these records' clusters, returns every row's. They count from 0, in the order of their first rows. */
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
