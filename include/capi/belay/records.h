/* Matching records of several fields.
 *
 * Records are parallel string sets, one for each field: record i is string i of each. A string with no tokens is a
 * missing field. A pair's score is the weighted mean of the scores of the fields that both records have, and a pair
 * with no such field never matches. The result is exactly that of scoring all pairs, in the order of belay/match.h.
 */
#ifndef BELAY_RECORDS_H
#define BELAY_RECORDS_H

#include "belay/error.h"
#include "belay/join.h"
#include "belay/match.h"

BELAY_BEGIN_DECLS

/* The sets of one side have the same size, and the same group keys if they have any. */
typedef struct belay_record_field {
  belay_string_set left;
  belay_string_set right;
  double weight;           /* from 1e-9 to 1e9 */
  belay_similarity metric; /* 0 for the query's metric */
  uint32_t reserved;       /* 0 */
} belay_record_field;

/* There are from 1 to 64 fields. The query may not limit edits. */
BELAY_FALLIBLE belay_error* belay_find_record_matches(belay_stream stream, const belay_record_field* fields,
                                                      uint64_t count, const belay_match_query* query,
                                                      belay_match_list* matches);

/* Records against themselves, as belay_find_matches_within. Each field has one set as both `left` and `right`. */
BELAY_FALLIBLE belay_error* belay_find_record_matches_within(belay_stream stream, const belay_record_field* fields,
                                                             uint64_t count, const belay_match_query* query,
                                                             belay_match_list* matches);

/* The same two functions, in batches. The join's progress counts records as its strings. */
BELAY_FALLIBLE belay_error* belay_record_join_create(belay_stream stream, const belay_record_field* fields,
                                                     uint64_t count, const belay_match_query* query, belay_join* join);
BELAY_FALLIBLE belay_error* belay_record_join_create_within(belay_stream stream, const belay_record_field* fields,
                                                            uint64_t count, const belay_match_query* query,
                                                            belay_join* join);

BELAY_END_DECLS

#endif
