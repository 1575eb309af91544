/* Reductions of values of any type. An expression is reduced as it is computed, and never stored.
 *
 * Sums are accumulated in f64, in an order that depends only on how many values there are and on their layout, so a
 * result is reproducible bit for bit.
 *
 * A result has the values' type unless it says otherwise. As in NumPy, the sum of integers is an i64, or a u64 if they
 * are unsigned, and wraps; their mean, variance and norm are f64.
 */
#ifndef BELAY_REDUCTION_H
#define BELAY_REDUCTION_H

#include "belay/error.h"
#include "belay/expression.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* A NaN makes the result NaN, and counts as both the least and the greatest value. MIN, MAX, ARGMIN and ARGMAX need at
 * least one value. In a tie the lowest index wins; over a whole matrix it counts row by row. */
typedef int32_t belay_reduction;
enum {
  BELAY_REDUCE_SUM = 1,
  BELAY_REDUCE_MEAN = 2, /* NaN for no values */
  BELAY_REDUCE_MIN = 3,
  BELAY_REDUCE_MAX = 4,
  BELAY_REDUCE_ARGMIN = 5,           /* as i64 */
  BELAY_REDUCE_ARGMAX = 6,           /* as i64 */
  BELAY_REDUCE_COUNT_NON_FINITE = 7, /* as i64 */
  BELAY_REDUCE_NORM = 8,             /* the Euclidean norm, without intermediate overflow or underflow */
  BELAY_REDUCE_VARIANCE = 9,         /* the mean squared deviation from the mean; NaN for no values */
  BELAY_REDUCE_COUNT_NON_ZERO = 10   /* as i64; a NaN is not zero */
};

/* Whether there is one result for the whole matrix, one for each row or one for each column. */
typedef int32_t belay_per;
enum {
  BELAY_PER_MATRIX = 0, /* 1 x 1 */
  BELAY_PER_ROW = 1,    /* rows x 1 */
  BELAY_PER_COLUMN = 2  /* 1 x columns */
};

BELAY_FALLIBLE belay_error* belay_reduce(belay_stream stream, belay_view source, belay_reduction reduction,
                                         belay_per per, belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_reduce_expression(belay_stream stream, belay_expression source,
                                                    belay_reduction reduction, belay_per per, belay_matrix* result);

/* exp(x) / sum(exp(x)), where the sum is over x's row, its column or the whole matrix, without overflow. The result has
 * the source's shape and floating-point type. */
BELAY_FALLIBLE belay_error* belay_softmax(belay_stream stream, belay_expression source, belay_per per,
                                          belay_matrix* result);

/* The dot product of two vectors of the same length and floating-point type, each a row or a column, as a 1 x 1
 * matrix. */
BELAY_FALLIBLE belay_error* belay_dot(belay_stream stream, belay_view left, belay_view right, belay_matrix* result);

BELAY_END_DECLS

#endif
