/* Sorting, ranking and distributions, for any type.
 *
 * According to `per`, each function works on every row separately, on every column separately, or on the whole matrix
 * taken row by row. The result has a row for each row, or a column for each column. For a whole matrix it is a column,
 * unless the source is a single row of several elements: then it is a row. An index is an i64, and counts within its
 * row, its column or the whole matrix.
 */
#ifndef BELAY_ORDERING_H
#define BELAY_ORDERING_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/reduction.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* In both orders the sort is stable, -0 equals 0, and NaN comes last. */
typedef int32_t belay_order;
enum { BELAY_ORDER_ASCENDING = 1, BELAY_ORDER_DESCENDING = 2 };

BELAY_FALLIBLE belay_error* belay_sort(belay_stream stream, belay_view source, belay_order order, belay_per per,
                                       belay_matrix* sorted);

/* The indices of the values, in their sorted order. */
BELAY_FALLIBLE belay_error* belay_arg_sort(belay_stream stream, belay_view source, belay_order order, belay_per per,
                                           belay_matrix* indices);

/* Two new matrices of one shape. */
typedef struct belay_top {
  belay_matrix values;
  belay_matrix indices;
} belay_top;

/* The first k results of belay_sort and belay_arg_sort, in far less time where k is small. There must be at least k
 * values. */
BELAY_FALLIBLE belay_error* belay_top_k(belay_stream stream, belay_view source, uint64_t k, belay_order order,
                                        belay_per per, belay_top* top);

/* The inclusive prefix sums. Floats are accumulated in f64. Integers give i64, or u64 if they are unsigned, and
 * wrap. */
BELAY_FALLIBLE belay_error* belay_cumulative_sum(belay_stream stream, belay_view source, belay_per per,
                                                 belay_matrix* sums);

/* For each probability p, from 0 to 1, the value at position p (n - 1) among the n sorted values, interpolated
 * linearly. Integers give f64. If any of the n values is NaN, all their quantiles are NaN. There must be at least one
 * value. */
BELAY_FALLIBLE belay_error* belay_quantiles(belay_stream stream, belay_view source, const double* probabilities,
                                            uint64_t probability_count, belay_per per, belay_matrix* quantiles);

/* How many values lie in each of `bins` equal parts of the range from `low` to `high`, as i64. A bin holds its lower
 * edge, and the last one `high` too. Other values, and NaN, are not counted. Values and edges are compared as f64. */
BELAY_FALLIBLE belay_error* belay_histogram(belay_stream stream, belay_view source, uint64_t bins, double low,
                                            double high, belay_per per, belay_matrix* counts);

BELAY_END_DECLS

#endif
