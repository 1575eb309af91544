/* Distances and similarities between two string sets, as matrices. Group keys play no part here.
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
enum {
  BELAY_DISTANCE_LEVENSHTEIN = 1, /* insertions, deletions and substitutions */
  BELAY_DISTANCE_OSA = 2,         /* optimal string alignment: adjacent swaps too, with no symbol edited twice */
  BELAY_DISTANCE_INDEL = 3        /* insertions and deletions alone */
};

/* A score from 0 to 1; 1 for equal strings, empty ones included. The values differ from belay_distance's, so a mix-up
 * is refused. */
typedef int32_t belay_similarity;
enum {
  BELAY_SIMILARITY_LEVENSHTEIN = 101, /* 1 - distance / the greater length */
  BELAY_SIMILARITY_OSA = 102,         /* the same */
  BELAY_SIMILARITY_INDEL = 103,       /* 1 - distance / the sum of the lengths */
  BELAY_SIMILARITY_JARO = 104,
  /* `j + 0.1 p (1 - j)` if the Jaro score j is above 0.7, else j. p is the length of the common prefix, at most 4. */
  BELAY_SIMILARITY_JARO_WINKLER = 105,

  /* Under the metrics below, a string with no tokens scores 1 against another string with no tokens, and 0 against any
   * other. */

  /* The size of the intersection of the two sets of tokens, divided by the size of their union. */
  BELAY_SIMILARITY_TOKEN_JACCARD = 106,
  /* Each token's best Levenshtein, or Jaro-Winkler, similarity among the other string's tokens, averaged over the
   * tokens and then over the two directions. */
  BELAY_SIMILARITY_MONGE_ELKAN = 107,
  BELAY_SIMILARITY_MONGE_ELKAN_JARO_WINKLER = 108,
  /* The cosine of the strings' TF-IDF vectors over 3-grams, as scikit-learn's char_wb with smoothed IDF. Each token is
   * padded with a space on either side before its 3-grams are taken. A 3-gram that occurs c times in a string, and in d
   * of the N strings, has the weight `c (ln((1 + N) / (1 + d)) + 1)`.
   *
   * The N strings are all those of both sets, repeated and blank ones included, whatever their groups. A set that is
   * passed as both sides counts once. In a search, only the searched set's strings count. */
  BELAY_SIMILARITY_NGRAM_COSINE = 109
};

/* As a new i32 matrix. */
BELAY_FALLIBLE belay_error* belay_distances(belay_stream stream, belay_string_set left, belay_string_set right,
                                            belay_distance metric, belay_matrix* distances);

/* Into a matrix of any integer type that can hold the greatest distance that the lengths allow. */
BELAY_FALLIBLE belay_error* belay_distances_into(belay_stream stream, belay_view target, belay_string_set left,
                                                 belay_string_set right, belay_distance metric);

/* As a new f32 matrix, or into one. */
BELAY_FALLIBLE belay_error* belay_similarities(belay_stream stream, belay_string_set left, belay_string_set right,
                                               belay_similarity metric, belay_matrix* similarities);
BELAY_FALLIBLE belay_error* belay_similarities_into(belay_stream stream, belay_view target, belay_string_set left,
                                                    belay_string_set right, belay_similarity metric);

/* Left string i against right string i alone, as a new i32 or f32 matrix of one column. The sets have the same size. */
BELAY_FALLIBLE belay_error* belay_paired_distances(belay_stream stream, belay_string_set left, belay_string_set right,
                                                   belay_distance metric, belay_matrix* distances);
BELAY_FALLIBLE belay_error* belay_paired_similarities(belay_stream stream, belay_string_set left,
                                                      belay_string_set right, belay_similarity metric,
                                                      belay_matrix* similarities);

/* The same for left string left_indices[i] against right string right_indices[i], for `count` pairs. An index outside
 * its set is refused. The arrays may be NULL when `count` is 0. The host's threads do the work, on every device. */
BELAY_FALLIBLE belay_error* belay_paired_distances_at(belay_stream stream, belay_string_set left,
                                                      belay_string_set right, const uint32_t* left_indices,
                                                      const uint32_t* right_indices, uint64_t count,
                                                      belay_distance metric, belay_matrix* distances);
BELAY_FALLIBLE belay_error* belay_paired_similarities_at(belay_stream stream, belay_string_set left,
                                                         belay_string_set right, const uint32_t* left_indices,
                                                         const uint32_t* right_indices, uint64_t count,
                                                         belay_similarity metric, belay_matrix* similarities);

BELAY_END_DECLS

#endif
