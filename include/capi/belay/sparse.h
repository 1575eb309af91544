/* Sparse matrices of f32 or f64, and their products with dense ones.
 *
 * A sparse matrix is a pattern of entries, which never changes, and a column of their values, which is an ordinary
 * matrix. So expressions and reductions work on the values directly. The entries are sorted by row, and then by column.
 *
 * As in SciPy, an entry remains stored even if its value is 0, and a position without an entry takes no part in a
 * product. So a NaN in a dense operand spreads only through entries.
 */
#ifndef BELAY_SPARSE_H
#define BELAY_SPARSE_H

#include "belay/error.h"
#include "belay/matmul.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef struct belay_sparse_matrix {
  uint64_t id;
} belay_sparse_matrix;

enum { BELAY_SPARSE_TRANSPOSED = 1 };

/* A sparse matrix, perhaps transposed: a plain value, as belay_view is. Transposing does not reorder the entries. */
typedef struct belay_sparse_view {
  belay_sparse_matrix matrix;
  uint64_t flags;
} belay_sparse_view;

typedef struct belay_sparse_matrix_info {
  uint64_t size;
  uint64_t rows;
  uint64_t columns;
  uint64_t entries;
  belay_type type;
  uint32_t reserved;
} belay_sparse_matrix_info;
#define BELAY_SPARSE_MATRIX_INFO_INIT {sizeof(belay_sparse_matrix_info), 0, 0, 0, 0, 0}

/* Makes a sparse matrix from (row, column, value) triples, in any order. Values at the same position are summed. The
 * three matrices are vectors of the same length, or have the same shape, and are copied. Indices may have any integer
 * type. It waits until they have been checked, and refuses one that is negative or too large. It cannot be recorded. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_create(belay_stream stream, uint64_t rows, uint64_t columns,
                                                       belay_view row_indices, belay_view column_indices,
                                                       belay_view values, belay_sparse_matrix* matrix);

/* A second handle to the same pattern and values, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_share(belay_sparse_matrix matrix, belay_sparse_matrix* shared);
BELAY_API belay_error* belay_sparse_matrix_destroy(belay_sparse_matrix matrix);

BELAY_FALLIBLE belay_error* belay_sparse_matrix_get_info(belay_sparse_matrix matrix, belay_sparse_matrix_info* info);

/* A new handle to the column of values. Writing to it changes the sparse matrix. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_values(belay_sparse_matrix matrix, belay_matrix* values);

/* The same pattern over other values: a contiguous vector of f32 or f64, with one for each entry. Nothing is copied. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_with_values(belay_sparse_matrix pattern, belay_view values,
                                                            belay_sparse_matrix* matrix);

/* New columns of i64, with each entry's row or column in the view. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_row_indices(belay_stream stream, belay_sparse_view source,
                                                            belay_matrix* indices);
BELAY_FALLIBLE belay_error* belay_sparse_matrix_column_indices(belay_stream stream, belay_sparse_view source,
                                                               belay_matrix* indices);

/* A new matrix, with zeros where there is no entry. */
BELAY_FALLIBLE belay_error* belay_sparse_matrix_to_dense(belay_stream stream, belay_sparse_view source,
                                                         belay_matrix* dense);

/* As belay_matmul and belay_matmul_into, with a sparse left operand. The target may overlap the values too. An
 * element's bits depend only on its own row and column of the operands, and are the same on every device. */
BELAY_FALLIBLE belay_error* belay_sparse_matmul(belay_stream stream, belay_sparse_view left, belay_view right,
                                                belay_matrix* product);
BELAY_FALLIBLE belay_error* belay_sparse_matmul_into(belay_stream stream, belay_view target, belay_sparse_view left,
                                                     belay_view right, const belay_matmul_options* options);

/* The same, with a sparse right operand. */
BELAY_FALLIBLE belay_error* belay_matmul_by_sparse(belay_stream stream, belay_view left, belay_sparse_view right,
                                                   belay_matrix* product);
BELAY_FALLIBLE belay_error* belay_matmul_by_sparse_into(belay_stream stream, belay_view target, belay_view left,
                                                        belay_sparse_view right, const belay_matmul_options* options);

/* left x right, computed only at the pattern's entries: a new column in their order, of the operands' type. The
 * pattern's values are not used. */
BELAY_FALLIBLE belay_error* belay_sampled_matmul(belay_stream stream, belay_sparse_view pattern, belay_view left,
                                                 belay_view right, belay_matrix* values);

BELAY_END_DECLS

#endif
