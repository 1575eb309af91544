/* Search indexes: lists of strings that threads may add to and remove from while others search.
 *
 * Each string has an id, which counts from 0 in the order of adding and is never used again. A search sees the list as
 * it was at one moment during the call, and never waits for a change. Changes are serialised. The amortised cost of a
 * change is its size times the logarithm of the list's size; an occasional one rebuilds a large part of the list.
 */
#ifndef BELAY_SEARCH_INDEX_H
#define BELAY_SEARCH_INDEX_H

#include "belay/error.h"
#include "belay/match.h"

BELAY_BEGIN_DECLS

typedef struct belay_search_index {
  uint64_t id;
} belay_search_index;

typedef struct belay_hit {
  uint64_t id; /* of a string */
  float score;
  uint32_t reserved; /* 0 */
} belay_hit;

/* Hits in host memory, ordered by best score, then id. */
typedef struct belay_hit_list {
  uint64_t id;
} belay_hit_list;

/* An empty index, in the stream's context. */
BELAY_FALLIBLE belay_error* belay_search_index_create(belay_stream stream, belay_normalization normalization,
                                                      belay_search_index* index);
BELAY_API belay_error* belay_search_index_destroy(belay_search_index index);

/* Adds all the strings or, if it fails, none. They get consecutive ids from `*first_id` on. `strings` may be NULL when
 * `count` is 0. */
BELAY_FALLIBLE belay_error* belay_search_index_add(belay_search_index index, belay_encoding encoding,
                                                   const belay_string* strings, uint64_t count, uint64_t* first_id);

/* `*removed` is false if no string has the id. */
BELAY_FALLIBLE belay_error* belay_search_index_remove(belay_search_index index, uint64_t id, bool* removed);

BELAY_FALLIBLE belay_error* belay_search_index_get_count(belay_search_index index, uint64_t* count);

/* What belay_string_set_search would find in a set of the strings, in the order of their ids. The n-gram cosine is
 * refused, since each change would alter every string's weights. */
BELAY_FALLIBLE belay_error* belay_search_index_search(belay_search_index index, belay_encoding encoding,
                                                      belay_string string, const belay_match_query* query,
                                                      belay_hit_list* hits);

BELAY_API belay_error* belay_hit_list_destroy(belay_hit_list list);
BELAY_FALLIBLE belay_error* belay_hit_list_get_count(belay_hit_list list, uint64_t* count);

/* Copies the hits [first, first + count). `hits` may be NULL when `count` is 0. */
BELAY_FALLIBLE belay_error* belay_hit_list_read(belay_hit_list list, uint64_t first, uint64_t count, belay_hit* hits);

BELAY_END_DECLS

#endif
