/* New matrices and buffers from the elements of others, of any type. */
#ifndef BELAY_REARRANGE_H
#define BELAY_REARRANGE_H

#include "belay/buffer.h"
#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* A copy in the stream's context. Unlike any other operand, the source may belong to another context. */
BELAY_FALLIBLE belay_error* belay_matrix_clone(belay_stream stream, belay_view source, belay_matrix* copy);
BELAY_FALLIBLE belay_error* belay_buffer_clone(belay_stream stream, belay_span source, belay_buffer* copy);

/* A new handle to the same elements, taken row by row in another shape. A view must be contiguous row by row. */
BELAY_FALLIBLE belay_error* belay_matrix_reshape(belay_view source, uint64_t rows, uint64_t columns,
                                                 belay_matrix* reshaped);
BELAY_FALLIBLE belay_error* belay_buffer_reshape(belay_span source, uint64_t rows, uint64_t columns,
                                                 belay_matrix* reshaped);
BELAY_FALLIBLE belay_error* belay_matrix_flatten(belay_view source, belay_buffer* flat);

/* Row i of the result is row indices[i] of the source. The indices are of any integer type. This waits until they have
 * been checked, and refuses one that is negative or past the last row. For indices in a matrix, use belay_gather_rows.
 */
BELAY_FALLIBLE belay_error* belay_matrix_gather_rows(belay_stream stream, belay_view source, belay_span indices,
                                                     belay_matrix* result);

/* The source with `inserted` before its row or column `index`, which may be one past its last. */
BELAY_FALLIBLE belay_error* belay_matrix_insert_rows(belay_stream stream, belay_view source, uint64_t index,
                                                     belay_view inserted, belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_matrix_insert_columns(belay_stream stream, belay_view source, uint64_t index,
                                                        belay_view inserted, belay_matrix* result);

/* The source without `count` rows or columns, from `first` on. */
BELAY_FALLIBLE belay_error* belay_matrix_remove_rows(belay_stream stream, belay_view source, uint64_t first,
                                                     uint64_t count, belay_matrix* result);
BELAY_FALLIBLE belay_error* belay_matrix_remove_columns(belay_stream stream, belay_view source, uint64_t first,
                                                        uint64_t count, belay_matrix* result);

BELAY_END_DECLS

#endif
