/* Comparing each row of one matrix with each row of another. Both have the same floating-point type and the same number
 * of columns. Scores have that type too, but are f32 for f16 and bf16.
 *
 * Scores come from a matrix product, so their last bits depend on both shapes and on the rows' positions: equal rows
 * need not tie exactly. */
#ifndef BELAY_VECTORS_H
#define BELAY_VECTORS_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_vector_metric;
enum {
  BELAY_VECTOR_DOT = 201,
  BELAY_VECTOR_COSINE = 202,   /* from -1 to 1; 0 if either row is all zeros */
  BELAY_VECTOR_EUCLIDEAN = 203 /* a distance, so the least is best; exactly 0 for equal rows */
};

/* Row i and column j of the result compare left row i with right row j. */
BELAY_FALLIBLE belay_error* belay_compare_rows(belay_stream stream, belay_view left, belay_view right,
                                               belay_vector_metric metric, belay_matrix* scores);

/* Two new matrices, each with a row for every left row and k columns. */
typedef struct belay_neighbors {
  belay_matrix indices; /* i64: rows of the right matrix */
  belay_matrix scores;
} belay_neighbors;

/* The best k right rows for each left row: best first, then by index, with NaN scores last. Memory does not grow with
 * the product of the two row counts. k may not exceed the number of right rows. */
BELAY_FALLIBLE belay_error* belay_nearest_rows(belay_stream stream, belay_view left, belay_view right,
                                               belay_vector_metric metric, uint64_t k, belay_neighbors* neighbors);

BELAY_END_DECLS

#endif
