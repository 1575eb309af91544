/* Filling matrices with constants and random numbers, and getting and setting single elements. */
#ifndef BELAY_FILL_H
#define BELAY_FILL_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* For an integer type, a value that it cannot hold exactly is refused. */
BELAY_FALLIBLE belay_error* belay_matrix_fill(belay_stream stream, belay_view target, double value);

/* Ones on the diagonal, and zeros elsewhere. The target need not be square. */
BELAY_FALLIBLE belay_error* belay_matrix_fill_identity(belay_stream stream, belay_view target);

/* The element at index i, counted row by row, is start + i step: computed in f64, or exactly for an integer type, which
 * must be able to represent every value, and for which the start and the step must be below 2^53 in magnitude. */
BELAY_FALLIBLE belay_error* belay_matrix_fill_range(belay_stream stream, belay_view target, double start, double step);

/* For floating-point types. An element depends only on the seed and on its index in the target, counted row by row.
 * Uniform numbers lie in [low, high), or equal `low` if `high` does, and are the same on every device, bit for bit. All
 * random fills draw the same bits from one seed, so fills that are to be independent need different seeds. */
BELAY_FALLIBLE belay_error* belay_matrix_fill_uniform(belay_stream stream, belay_view target, double low, double high,
                                                      uint64_t seed);
BELAY_FALLIBLE belay_error* belay_matrix_fill_normal(belay_stream stream, belay_view target, double mean,
                                                     double deviation, uint64_t seed);

/* For integer types, and the same on every device: uniform integers in [low, high), or a random permutation of the
 * integers in [0, n), where n is the target's number of elements. */
BELAY_FALLIBLE belay_error* belay_matrix_fill_uniform_integers(belay_stream stream, belay_view target, int64_t low,
                                                               int64_t high, uint64_t seed);
BELAY_FALLIBLE belay_error* belay_matrix_fill_permutation(belay_stream stream, belay_view target, uint64_t seed);

/* For any type, but a 64-bit integer that a double cannot hold exactly is refused. Each call is a transfer of its own,
 * so use belay_matrix_read or belay_matrix_write for many elements. */
BELAY_FALLIBLE belay_error* belay_matrix_get(belay_view source, uint64_t row, uint64_t column, double* value);
BELAY_FALLIBLE belay_error* belay_matrix_set(belay_stream stream, belay_view target, uint64_t row, uint64_t column,
                                             double value);

BELAY_END_DECLS

#endif
