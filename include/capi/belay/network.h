/* Gated recurrent networks, in f32, with their weights and state on the device.
 *
 * With N neurons, I inputs x, O outputs y and the logistic function s, one step of the summed-gate cell is
 *
 *   out    = s(W_out h)    + s(U_out x)       W_*: N x N    U_*: N x I
 *   in     = s(W_in h)     + s(U_in x)
 *   change = s(W_change h) + s(U_change x)
 *   c      = c + in * change                  element by element
 *   h      = out * s(c)
 *   y      = V h                              V: O x N
 */
#ifndef BELAY_NETWORK_H
#define BELAY_NETWORK_H

#include "belay/error.h"
#include "belay/stream.h"
#include "belay/transfer.h"

BELAY_BEGIN_DECLS

typedef struct belay_network {
  uint64_t id;
} belay_network;

typedef int32_t belay_cell;
enum { BELAY_CELL_SUMMED_GATE = 1 };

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

/* A weight matrix or a state vector. */
typedef int32_t belay_network_part;
enum {
  BELAY_PART_HIDDEN_STATE = 1, /* h: N x 1 */
  BELAY_PART_CELL_STATE = 2,   /* c: N x 1 */
  BELAY_PART_READOUT = 3,      /* V */
  BELAY_PART_W_OUT = 4,
  BELAY_PART_U_OUT = 5,
  BELAY_PART_W_IN = 6,
  BELAY_PART_U_IN = 7,
  BELAY_PART_W_CHANGE = 8,
  BELAY_PART_U_CHANGE = 9
};

typedef struct belay_part_source {
  belay_network_part part;
  belay_source source;
} belay_part_source;

/* Uploads the given parts, each named at most once, in one transfer. The other parts start as zeros. `parts` may be
 * NULL when `part_count` is 0. */
BELAY_FALLIBLE belay_error* belay_network_create(belay_stream stream, const belay_network_shape* shape,
                                                 const belay_part_source* parts, uint64_t part_count,
                                                 belay_network* network);

/* A second handle to the same weights and state, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_network_share(belay_network network, belay_network* shared);
BELAY_API belay_error* belay_network_destroy(belay_network network);

BELAY_FALLIBLE belay_error* belay_network_get_shape(belay_network network, belay_network_shape* shape);

/* The number of elements in a part. */
BELAY_FALLIBLE belay_error* belay_network_get_part_size(belay_network network, belay_network_part part,
                                                        uint64_t* count);

BELAY_FALLIBLE belay_error* belay_network_write(belay_stream stream, belay_network network, belay_network_part part,
                                                belay_source source);
BELAY_FALLIBLE belay_error* belay_network_read(belay_network network, belay_network_part part, belay_sink sink);

/* Advances the state by one step, in one launch, and waits for the output. */
BELAY_FALLIBLE belay_error* belay_network_step(belay_stream stream, belay_network network, belay_source input,
                                               belay_sink output);

BELAY_END_DECLS

#endif
