/* Matching: the pairs of strings whose score reaches a threshold, or each string's best matches. The scores of other
 * pairs are never stored.
 *
 * Every device gives the same pairs, scores and order. Either both sides have group keys or neither has.
 */
#ifndef BELAY_MATCH_H
#define BELAY_MATCH_H

#include "belay/error.h"
#include "belay/similarity.h"
#include "belay/stream.h"
#include "belay/string_set.h"

BELAY_BEGIN_DECLS

typedef struct belay_match {
  uint32_t left; /* indices into the two sides */
  uint32_t right;
  float score;
} belay_match;

/* Matches in host memory, ordered by left index, then best score, then right index. */
typedef struct belay_match_list {
  uint64_t id;
} belay_match_list;

/* 0, or any of these combined with |. */
typedef int32_t belay_match_flags;
enum {
  /* A match also has a distance of at most `max_edits`. Only for the Levenshtein, OSA and Indel similarities. */
  BELAY_MATCH_WITHIN_EDITS = 1,

  /* A string with no tokens matches nothing, not even another string with no tokens. */
  BELAY_MATCH_IGNORE_BLANKS = 2
};

typedef struct belay_match_query {
  uint64_t size;
  double threshold;     /* from 0 to 1; inclusive, with a tolerance of 1e-6 */
  uint64_t best;        /* if not 0, each left string keeps only this many of its best matches */
  uint64_t max_matches; /* more matches fail with BELAY_ERROR_LIMIT, and are never truncated; 0 for the default */
  belay_similarity metric;
  uint32_t reserved; /* 0 */
  belay_match_flags flags;
  uint32_t max_edits; /* 0 without BELAY_MATCH_WITHIN_EDITS */
} belay_match_query;
#define BELAY_MATCH_QUERY_INIT {sizeof(belay_match_query), 0.0, 0, 0, BELAY_SIMILARITY_LEVENSHTEIN, 0, 0, 0}

/* Waits for all the matches. belay/join.h gives them in batches, with progress and a way to stop. */
BELAY_FALLIBLE belay_error* belay_find_matches(belay_stream stream, belay_string_set left, belay_string_set right,
                                               const belay_match_query* query, belay_match_list* matches);

/* A set against itself: each pair comes once, with left < right. With `best`, a pair is kept if either string is among
 * the other's best. */
BELAY_FALLIBLE belay_error* belay_find_matches_within(belay_stream stream, belay_string_set set,
                                                      const belay_match_query* query, belay_match_list* matches);

/* Matches `strings`, as the left side, against the set, after normalising them as the set was. It needs no stream, and
 * concurrent searches share one pass over the set. `groups` is NULL, or has a key for each string. `strings` may be
 * NULL when `count` is 0. */
BELAY_FALLIBLE belay_error* belay_string_set_search(belay_string_set set, belay_encoding encoding,
                                                    const belay_string* strings, uint64_t count, const uint64_t* groups,
                                                    const belay_match_query* query, belay_match_list* matches);

BELAY_API belay_error* belay_match_list_destroy(belay_match_list list);
BELAY_FALLIBLE belay_error* belay_match_list_get_count(belay_match_list list, uint64_t* count);

/* Copies the matches [first, first + count). `matches` may be NULL when `count` is 0. */
BELAY_FALLIBLE belay_error* belay_match_list_read(belay_match_list list, uint64_t first, uint64_t count,
                                                  belay_match* matches);

/* Selects greedily, best score first and ties by left then right index, so that no index of either side is used
 * twice. Moves the `*kept` selected matches to the front of the array, ordered by left index; the rest of the array
 * is left as it was. A NaN score is refused. `matches` may be NULL when `count` is 0. */
BELAY_FALLIBLE belay_error* belay_select_one_to_one(belay_match* matches, uint64_t count, uint64_t* kept);

/* For matches within one side of `item_count` strings or records: gives each item the number of its cluster. The
 * clusters are the connected components: two items are in the same one if a chain of matches links them. Clusters count
 * from 0, in the order of their first members. An index that is not below `item_count` is refused. Either array may be
 * NULL when its count is 0. */
BELAY_FALLIBLE belay_error* belay_cluster_matches(const belay_match* matches, uint64_t count, uint32_t* clusters,
                                                  uint64_t item_count);

BELAY_END_DECLS

#endif
