package dev.belay.spark;

import dev.belay.Join;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.RecordField;
import dev.belay.Scope;
import dev.belay.StringSet;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How two blocks of rows are compared.
 *
 * @param fields those of a join of records; none for a join of strings
 */
record Comparison(MatchQuery query, Normalization normalization, List<JoinField> fields) implements Serializable {
  Join start(Scope scope, List<NumberedRow> left, List<NumberedRow> right) {
    if (fields.isEmpty()) {
      return scope.join(strings(scope, left, 0), strings(scope, right, 0), query);
    }
    List<RecordField> sets =
        IntStream.range(0, fields.size())
            .mapToObj(i -> fields.get(i).between(strings(scope, left, i), strings(scope, right, i)))
            .toList();
    return scope.joinRecords(sets, query);
  }

  private StringSet strings(Scope scope, List<NumberedRow> block, int field) {
    return scope.strings(block.stream().map(row -> row.text(field)).toList(), normalization);
  }
}
