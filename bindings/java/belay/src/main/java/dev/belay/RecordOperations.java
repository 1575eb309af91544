package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * The part of a {@link Scope} that matches records. Records are parallel string sets, one for each {@link RecordField}:
 * record i is string i of each. The sets of one side must have the same size, and the same group keys if they have any.
 *
 * <p>A pair's score is the weighted mean of the scores of the fields that both records have. A pair with no such field
 * never matches. The result is exactly that of scoring all pairs, on every device, with no blocking rule to write.
 */
public sealed interface RecordOperations permits Scope {
  /**
   * As {@link Scope#match}, for records of 1 to 64 fields. A field with no metric of its own uses the query's. The
   * query may not {@linkplain MatchQuery#withinEdits limit edits}.
   */
  default List<Match> matchRecords(List<RecordField> fields, MatchQuery query) {
    RecordField[] all = copyOf(fields);
    Structs.MatchQuery limited = requireNonNull(query, "query").forOneList();
    return MatchList.find(self(), stream -> Native.findRecordMatches(stream, all, limited));
  }

  /** As {@link Scope#matchWithin}, for records whose fields have one set each. See also {@link Match#clusters}. */
  default List<Match> matchRecordsWithin(List<RecordField> fields, MatchQuery query) {
    RecordField[] all = copyOf(fields);
    Structs.MatchQuery limited = requireNonNull(query, "query").forOneList();
    return MatchList.find(self(), stream -> Native.findRecordMatchesWithin(stream, all, limited));
  }

  /** Returns a join that gives what {@link #matchRecords} would, in batches. */
  default Join joinRecords(List<RecordField> fields, MatchQuery query) {
    RecordField[] all = copyOf(fields);
    Structs.MatchQuery struct = requireNonNull(query, "query").struct();
    return new Join(self().own(stream -> Native.recordJoinCreate(stream, all, struct), Native::joinDestroy));
  }

  /** Returns a join that gives what {@link #matchRecordsWithin} would, in batches. */
  default Join joinRecordsWithin(List<RecordField> fields, MatchQuery query) {
    RecordField[] all = copyOf(fields);
    Structs.MatchQuery struct = requireNonNull(query, "query").struct();
    return new Join(self().own(stream -> Native.recordJoinCreateWithin(stream, all, struct), Native::joinDestroy));
  }

  private static RecordField[] copyOf(List<RecordField> fields) {
    return Checks.elements(requireNonNull(fields, "fields").toArray(new RecordField[0]), "field");
  }

  private Scope self() {
    return (Scope) this;
  }
}
