/* Matrix products, for f32 and f64. The operands share one type; transpose one through its view. */
#ifndef BELAY_MATMUL_H
#define BELAY_MATMUL_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef struct belay_matmul_options {
  uint64_t size;
  double alpha; /* scales the product */
  double beta;  /* scales what the target held; when 0 the target is not read, so its NaNs do no harm */
} belay_matmul_options;
#define BELAY_MATMUL_OPTIONS_INIT {sizeof(belay_matmul_options), 1.0, 0.0}

/* left x right, as a new matrix. */
BELAY_FALLIBLE belay_error* belay_matmul(belay_stream stream, belay_view left, belay_view right, belay_matrix* product);

/* target = alpha (left x right) + beta target. The target may overlap the operands. `options` may be NULL. */
BELAY_FALLIBLE belay_error* belay_matmul_into(belay_stream stream, belay_view target, belay_view left, belay_view right,
                                              const belay_matmul_options* options);

BELAY_END_DECLS

#endif
