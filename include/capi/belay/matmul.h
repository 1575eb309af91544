/* Matrix products, for floating-point types. The operands share one type; transpose one through its view. A vector
 * is a matrix of one row or column.
 *
 * Products of f16 or bf16 are summed in f32, on the tensor cores where there are any, and rounded once. Their target
 * may also be f32, and then gets the sums without that rounding. */
#ifndef BELAY_MATMUL_H
#define BELAY_MATMUL_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_product_precision;
enum {
  BELAY_PRODUCT_FULL = 0,
  BELAY_PRODUCT_TF32 = 1 /* only for f32: a device may round the operands to 11 bits, to use its tensor cores */
};

typedef struct belay_matmul_options {
  uint64_t size;
  double alpha; /* scales the product */
  double beta;  /* scales what the target held; when 0 the target is not read, so NaNs in it do not propagate */
  belay_product_precision precision;
  uint32_t reserved;
} belay_matmul_options;
#define BELAY_MATMUL_OPTIONS_INIT {sizeof(belay_matmul_options), 1.0, 0.0, BELAY_PRODUCT_FULL, 0}

/* left x right, as a new matrix. */
BELAY_FALLIBLE belay_error* belay_matmul(belay_stream stream, belay_view left, belay_view right, belay_matrix* product);

/* target = alpha (left x right) + beta target. The target may overlap the operands. `options` may be NULL. */
BELAY_FALLIBLE belay_error* belay_matmul_into(belay_stream stream, belay_view target, belay_view left, belay_view right,
                                              const belay_matmul_options* options);

enum { BELAY_BATCH_TRANSPOSED = 1 };

/* Matrices of one shape, stacked: item i is the i-th of `count` equal blocks of the view's rows. */
typedef struct belay_batch {
  belay_view stack;
  uint64_t count; /* at least 1 */
  uint64_t flags; /* BELAY_BATCH_TRANSPOSED transposes each item */
} belay_batch;

/* The same, item by item. An operand with one item is broadcast over the other's items. An item's result does not
 * depend on the other items. The new matrix is the stack of the products. */
BELAY_FALLIBLE belay_error* belay_matmul_batch(belay_stream stream, belay_batch left, belay_batch right,
                                               belay_matrix* products);
BELAY_FALLIBLE belay_error* belay_matmul_batch_into(belay_stream stream, belay_batch target, belay_batch left,
                                                    belay_batch right, const belay_matmul_options* options);

BELAY_END_DECLS

#endif
