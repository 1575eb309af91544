/* Distances and similarities between all pairs of two string sets.
 *
 * The unit is the Unicode code point. Both sets must have been normalised alike. Results are the same, bit for bit,
 * on every device. In a result matrix, row i and column j compare left string i with right string j.
 */
#ifndef BELAY_SIMILARITY_H
#define BELAY_SIMILARITY_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"
#include "belay/string_set.h"

BELAY_BEGIN_DECLS

/* A count of edits; 0 for equal strings. */
typedef int32_t belay_distance;
enum { BELAY_DISTANCE_LEVENSHTEIN = 1 };

/* A score from 0 to 1; 1 for equal strings. The values differ from belay_distance's, so a mix-up is refused. */
typedef int32_t belay_similarity;
enum {
  /* 1 - distance / the greater length; 1 for two empty strings. */
  BELAY_SIMILARITY_LEVENSHTEIN = 101,
  /* Each token's best Levenshtein similarity among the other string's tokens, averaged over the tokens and then over
   * the two directions. A string with no tokens scores 1 against another such, else 0. */
  BELAY_SIMILARITY_MONGE_ELKAN = 102
};

/* As a new i32 matrix. */
BELAY_FALLIBLE belay_error* belay_distances(belay_stream stream, belay_string_set left, belay_string_set right,
                                            belay_distance metric, belay_matrix* distances);

/* Into a matrix of any integer type that can hold the length of the longest string. */
BELAY_FALLIBLE belay_error* belay_distances_into(belay_stream stream, belay_view target, belay_string_set left,
                                                 belay_string_set right, belay_distance metric);

/* As a new f32 matrix, or into one. */
BELAY_FALLIBLE belay_error* belay_similarities(belay_stream stream, belay_string_set left, belay_string_set right,
                                               belay_similarity metric, belay_matrix* similarities);
BELAY_FALLIBLE belay_error* belay_similarities_into(belay_stream stream, belay_view target, belay_string_set left,
                                                    belay_string_set right, belay_similarity metric);

typedef struct belay_match {
  uint32_t left; /* indices into the two sets */
  uint32_t right;
  float score;
} belay_match;

/* Matches in host memory, ordered by left index, then best score, then right index. */
typedef struct belay_match_list {
  uint64_t id;
} belay_match_list;

typedef struct belay_match_query {
  uint64_t size;
  double threshold;     /* from 0 to 1; inclusive, with a tolerance of 1e-6 */
  uint64_t max_matches; /* a query with more fails with BELAY_ERROR_LIMIT and is never cut short; 0 for the default */
  belay_similarity metric;
  uint32_t reserved; /* 0 */
} belay_match_query;
#define BELAY_MATCH_QUERY_INIT {sizeof(belay_match_query), 0.0, 0, BELAY_SIMILARITY_LEVENSHTEIN, 0}

/* Finds the pairs that reach the threshold, without ever holding a score for every pair, and waits for them. */
BELAY_FALLIBLE belay_error* belay_find_matches(belay_stream stream, belay_string_set left, belay_string_set right,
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

BELAY_END_DECLS

#endif
