/* Matrices: typed, two-dimensional arrays on the device that know their own shape. */
#ifndef BELAY_MATRIX_H
#define BELAY_MATRIX_H

#include "belay/error.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_matrix {
  uint64_t id;
} belay_matrix;

enum { BELAY_VIEW_SLICED = 1, BELAY_VIEW_TRANSPOSED = 2 };

/* A matrix, or a rectangle of one, perhaps transposed: a plain value that copies no element and has nothing to
 * destroy. It is checked wherever it is used. Make it with the functions below. */
typedef struct belay_view {
  belay_matrix matrix;
  uint64_t flags;     /* without BELAY_VIEW_SLICED the rectangle is the whole matrix */
  uint64_t first_row; /* the rectangle, before any transposition */
  uint64_t rows;
  uint64_t first_column;
  uint64_t columns;
} belay_view;

typedef struct belay_view_info {
  uint64_t size;
  uint64_t rows;
  uint64_t columns;
  belay_type type;
  uint32_t reserved;
} belay_view_info;
#define BELAY_VIEW_INFO_INIT {sizeof(belay_view_info), 0, 0, 0, 0}

/* A matrix of zeros. Either extent may be 0. */
BELAY_FALLIBLE belay_error* belay_matrix_create(belay_stream stream, belay_type type, uint64_t rows, uint64_t columns,
                                                belay_matrix* matrix);

/* A second handle to the same elements, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_matrix_share(belay_matrix matrix, belay_matrix* shared);
BELAY_API belay_error* belay_matrix_destroy(belay_matrix matrix);

BELAY_API belay_view belay_view_of(belay_matrix matrix);
BELAY_API belay_view belay_view_transpose(belay_view view);

/* `first` is relative to the view, after any slicing and transposition. */
BELAY_FALLIBLE belay_error* belay_view_slice_rows(belay_view view, uint64_t first, uint64_t count, belay_view* slice);
BELAY_FALLIBLE belay_error* belay_view_slice_columns(belay_view view, uint64_t first, uint64_t count,
                                                     belay_view* slice);
BELAY_FALLIBLE belay_error* belay_view_get_info(belay_view view, belay_view_info* info);

BELAY_FALLIBLE belay_error* belay_matrix_write(belay_stream stream, belay_view target, belay_source source);

/* Waits for the work that produces the elements. It may also wait for other work that is queued on the same streams,
 * but for no other stream. */
BELAY_FALLIBLE belay_error* belay_matrix_read(belay_view source, belay_sink sink);

/* The views have the same type and shape, and may overlap. */
BELAY_FALLIBLE belay_error* belay_matrix_copy(belay_stream stream, belay_view target, belay_view source);

BELAY_END_DECLS

#endif
