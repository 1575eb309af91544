/* Gathering and scattering by index, selecting by mask, and concatenating matrices, for any type.
 *
 * Indices are a matrix of any integer type; belay_buffer_reshape makes one of a buffer. A function that takes them
 * waits until they have been checked. If an index is negative or too large, the call fails and changes nothing. A
 * replay does not wait, and reports a bad index as a kernel fault.
 *
 * Where the indices name elements, `per` says how:
 *
 *   BELAY_PER_MATRIX  an index counts through the whole matrix, row by row
 *   BELAY_PER_ROW     the indices have as many rows as the matrix, and each names a column in its own row
 *   BELAY_PER_COLUMN  the indices have as many columns as the matrix, and each names a row in its own column
 *
 * So the indices that a reduction or a sort gives can be passed unchanged, with the same `per`. Where the indices name
 * whole rows or columns, they may have any shape and are taken row by row.
 */
#ifndef BELAY_INDEXING_H
#define BELAY_INDEXING_H

#include "belay/error.h"
#include "belay/expression.h"
#include "belay/matrix.h"
#include "belay/reduction.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* A column of i64: the indices, counted row by row, at which the mask is not 0. It waits to learn how many there are.
 */
BELAY_FALLIBLE belay_error* belay_indices_where(belay_stream stream, belay_expression mask, belay_matrix* indices);

/* The rows for which the mask, a vector with an element for each, is not 0. It waits in the same way. */
BELAY_FALLIBLE belay_error* belay_rows_where(belay_stream stream, belay_view source, belay_expression mask,
                                             belay_matrix* result);

/* The elements that the indices name, in the indices' shape. */
BELAY_FALLIBLE belay_error* belay_gather(belay_stream stream, belay_view source, belay_view indices, belay_per per,
                                         belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_gather_rows(belay_stream stream, belay_view source, belay_view indices,
                                              belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_gather_columns(belay_stream stream, belay_view source, belay_view indices,
                                                 belay_matrix* result);

/* Puts each value in the element that its index names. If an index repeats, its last value wins. The values have the
 * target's type and the indices' shape, except that an extent of 1 is broadcast. The target may overlap the indices and
 * the values. */
BELAY_FALLIBLE belay_error* belay_scatter(belay_stream stream, belay_view target, belay_view indices, belay_view values,
                                          belay_per per);

/* The same, but adds every value to its element. Floats are summed in f64 and rounded once, in an order that depends
 * only on the indices and shapes, so a result has the same bits on every run and device. Integers wrap. */
BELAY_FALLIBLE belay_error* belay_scatter_add(belay_stream stream, belay_view target, belay_view indices,
                                              belay_view values, belay_per per);

/* The same two functions, for whole rows. The values have a row for each index, and as many columns as the target. */
BELAY_FALLIBLE belay_error* belay_scatter_rows(belay_stream stream, belay_view target, belay_view indices,
                                               belay_view values);
BELAY_FALLIBLE belay_error* belay_scatter_add_rows(belay_stream stream, belay_view target, belay_view indices,
                                                   belay_view values);

/* Concatenates one or more matrices of the same type, top to bottom or left to right. */
BELAY_FALLIBLE belay_error* belay_concatenate_rows(belay_stream stream, const belay_view* parts, uint64_t part_count,
                                                   belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_concatenate_columns(belay_stream stream, const belay_view* parts, uint64_t part_count,
                                                      belay_matrix* result);

BELAY_END_DECLS

#endif
