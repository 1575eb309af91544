/* Matrices to and from NumPy's .npy files and safetensors files.
 *
 * A load detects the format from the contents. It accepts row-major and column-major order, either byte order, and
 * every element type; booleans become u8. A one-dimensional array becomes a column, a scalar becomes 1 x 1, and an
 * array of more than two dimensions is refused. A file that is truncated, damaged, unsupported or of another format
 * fails with BELAY_ERROR_FORMAT and the reason, before any memory is taken for its matrices.
 *
 * A save replaces the file atomically. Like a read, it waits for the work that produces the elements.
 */
#ifndef BELAY_MATRIX_FILE_H
#define BELAY_MATRIX_FILE_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* The matrix of that name in a safetensors file. If `name` is NULL, the file's only one. */
BELAY_FALLIBLE belay_error* belay_matrix_load(belay_stream stream, const char* path, const char* name,
                                              belay_matrix* matrix);

/* Takes ownership of a new matrix, unless it returns false. The name is valid only during the call. */
typedef bool (*belay_receive_matrix_fn)(void* user, const char* name, belay_matrix matrix);

/* Loads all of a safetensors file, and then gives `receive` each matrix, in the order of their names. If that returns
 * false, the rest are dropped and the call fails with BELAY_ERROR_CALLBACK. */
BELAY_FALLIBLE belay_error* belay_matrices_load(belay_stream stream, const char* path, belay_receive_matrix_fn receive,
                                                void* user);

/* The path must end in ".npy", a format that has no bf16, or in ".safetensors", which names the tensor "matrix". */
BELAY_FALLIBLE belay_error* belay_matrix_save(belay_view source, const char* path);

typedef struct belay_named_view {
  const char* name; /* UTF-8 */
  belay_view view;
} belay_named_view;

/* As safetensors, with a checksum that a load verifies. The names must differ. */
BELAY_FALLIBLE belay_error* belay_matrices_save(const belay_named_view* sources, uint64_t source_count,
                                                const char* path);

BELAY_END_DECLS

#endif
