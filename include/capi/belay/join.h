/* Joins: long-running matching, whose results come a batch at a time.
 *
 * A join advances only within belay_join_next, so to cancel one, stop calling that and destroy the join. It keeps its
 * sets alive. Its batches, concatenated, are what belay_find_matches or belay_find_matches_within would give; but a
 * max_matches of 0 sets no limit here, since the batches are never held together.
 */
#ifndef BELAY_JOIN_H
#define BELAY_JOIN_H

#include "belay/error.h"
#include "belay/match.h"
#include "belay/stream.h"
#include "belay/string_set.h"

BELAY_BEGIN_DECLS

typedef struct belay_join {
  uint64_t id;
} belay_join;

typedef struct belay_join_progress {
  uint64_t size;
  uint64_t strings;      /* on the left */
  uint64_t strings_done; /* equal to `strings` once the last batch has been taken */
  uint64_t matches;      /* in the batches so far */
} belay_join_progress;
#define BELAY_JOIN_PROGRESS_INIT {sizeof(belay_join_progress), 0, 0, 0}

BELAY_FALLIBLE belay_error* belay_join_create(belay_stream stream, belay_string_set left, belay_string_set right,
                                              const belay_match_query* query, belay_join* join);
BELAY_FALLIBLE belay_error* belay_join_create_within(belay_stream stream, belay_string_set set,
                                                     const belay_match_query* query, belay_join* join);
BELAY_API belay_error* belay_join_destroy(belay_join join);

/* Gives all the matches of the next few left strings: about 0.1 s of work, but at least a hundred or so strings if they
 * are short. A batch may be empty before the end, and always is after it. In a join within one set whose query has
 * `best`, no string's matches are known before the end, so the last batch has them all. A call that fails loses
 * nothing: the next one tries the same strings. */
BELAY_FALLIBLE belay_error* belay_join_next(belay_join join, belay_match_list* batch);

/* Does not wait for a belay_join_next on another thread. */
BELAY_FALLIBLE belay_error* belay_join_get_progress(belay_join join, belay_join_progress* progress);

BELAY_END_DECLS

#endif
