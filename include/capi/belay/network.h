/* Gated recurrent networks, in f32, with their weights and state on the device.
 *
 * With N neurons, I inputs x, O outputs y and the logistic function s, and * element by element, one step is:
 *
 * Summed gate   out    = s(W_out h)    + s(U_out x)           W_...: N x N    U_...: N x I
 *               in     = s(W_in h)     + s(U_in x)
 *               change = s(W_change h) + s(U_change x)
 *               c = c + in * change     h = out * s(c)        y = V h         V: O x N
 *
 * LSTM          [i f g o] = W_ih x + b_ih + W_hh h + b_hh     W_ih: 4N x I    W_hh: 4N x N
 *               c = s(f) * c + s(i) * tanh(g)                 h = s(o) * tanh(c)          y = V h + b
 *
 * GRU           [r z n] = W_ih x + b_ih     [r' z' n'] = W_hh h + b_hh          W_ih: 3N x I    W_hh: 3N x N
 *               h = (1 - s(z + z')) * tanh(n + s(r + r') * n') + s(z + z') * h              y = V h + b
 *
 * The last two are PyTorch's equations and gate order.
 */
#ifndef BELAY_NETWORK_H
#define BELAY_NETWORK_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/mutation.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_network {
  uint64_t id;
} belay_network;

typedef int32_t belay_cell;
enum { BELAY_CELL_SUMMED_GATE = 1, BELAY_CELL_LSTM = 2, BELAY_CELL_GRU = 3 };

/* Each count is at least 1. */
typedef struct belay_network_shape {
  uint64_t size;
  uint64_t neurons;
  uint64_t inputs;
  uint64_t outputs;
  belay_cell cell;
  uint32_t reserved; /* 0 */
} belay_network_shape;
#define BELAY_NETWORK_SHAPE_INIT {sizeof(belay_network_shape), 0, 0, 0, BELAY_CELL_SUMMED_GATE, 0}

/* The number of elements in BELAY_PART_WEIGHTS. */
BELAY_FALLIBLE belay_error* belay_network_shape_get_weight_count(const belay_network_shape* shape, uint64_t* count);

/* A weight matrix, or a vector. One that the cell does not have is refused. */
typedef int32_t belay_network_part;
enum {
  BELAY_PART_HIDDEN_STATE = 1, /* h */
  BELAY_PART_CELL_STATE = 2,   /* c, which a GRU lacks */
  BELAY_PART_READOUT = 3,      /* V */

  /* The summed-gate cell's. */
  BELAY_PART_W_OUT = 4,
  BELAY_PART_U_OUT = 5,
  BELAY_PART_W_IN = 6,
  BELAY_PART_U_IN = 7,
  BELAY_PART_W_CHANGE = 8,
  BELAY_PART_U_CHANGE = 9,

  /* An LSTM's or a GRU's. */
  BELAY_PART_WEIGHT_IH = 10,
  BELAY_PART_WEIGHT_HH = 11,
  BELAY_PART_BIAS_IH = 12,
  BELAY_PART_BIAS_HH = 13,
  BELAY_PART_READOUT_BIAS = 14, /* b */

  /* All weights as one vector, each matrix row by row: U_out, U_in, U_change, W_out, W_in, W_change, V; or W_ih, W_hh,
   * b_ih, b_hh, V, b. */
  BELAY_PART_WEIGHTS = 15
};

typedef struct belay_part_source {
  belay_network_part part;
  belay_source source;
} belay_part_source;

/* Uploads the given parts, which may not overlap, in one transfer. The other parts start as zeros. `parts` may be
 * NULL when `part_count` is 0. */
BELAY_FALLIBLE belay_error* belay_network_create(belay_stream stream, const belay_network_shape* shape,
                                                 const belay_part_source* parts, uint64_t part_count,
                                                 belay_network* network);

/* A second handle to the same weights and state, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_network_share(belay_network network, belay_network* shared);
BELAY_API belay_error* belay_network_destroy(belay_network network);

BELAY_FALLIBLE belay_error* belay_network_get_shape(belay_network network, belay_network_shape* shape);

/* The number of elements in a part. */
BELAY_FALLIBLE belay_error* belay_network_get_part_length(belay_network network, belay_network_part part,
                                                          uint64_t* count);

BELAY_FALLIBLE belay_error* belay_network_write(belay_stream stream, belay_network network, belay_network_part part,
                                                belay_source source);
BELAY_FALLIBLE belay_error* belay_network_read(belay_network network, belay_network_part part, belay_sink sink);

/* Sets the state to zeros. */
BELAY_FALLIBLE belay_error* belay_network_reset(belay_stream stream, belay_network network);

/* Advances the state by one step, in one launch, and waits for the output. */
BELAY_FALLIBLE belay_error* belay_network_step_into(belay_stream stream, belay_sink output, belay_network network,
                                                    belay_source input);

/* Advances the state by a step for each row of `inputs`, in one launch. The new matrix has a row for each step. */
BELAY_FALLIBLE belay_error* belay_network_run(belay_stream stream, belay_network network, belay_view inputs,
                                              belay_matrix* outputs);

/* A new network: a copy, state included, with one mutation. */
BELAY_FALLIBLE belay_error* belay_network_mutate(belay_stream stream, belay_network parent, belay_mutation mutation,
                                                 uint64_t seed, belay_network* child);

/* Weights and state, as a safetensors file with a checksum. It replaces any file at `path` atomically. */
BELAY_FALLIBLE belay_error* belay_network_save(belay_network network, const char* path);

/* Also takes the safetensors file of a PyTorch model that is one LSTM or GRU layer followed by one Linear, under any
 * module names, in F16, BF16, F32 or F64. Biases and state that it lacks are zeros. Any other tensor is refused as
 * unsupported, with BELAY_ERROR_FORMAT. */
BELAY_FALLIBLE belay_error* belay_network_load(belay_stream stream, const char* path, belay_network* network);

BELAY_END_DECLS

#endif
