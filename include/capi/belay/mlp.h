/* Multi-layer perceptrons, as an optimiser sees them: flat vectors of f32 weights to be scored on a data set.
 *
 * A vector holds its weights layer by layer, within a layer neuron by neuron, and within a neuron input by input, with
 * the neuron's bias, if the layer has biases, last. Every matrix here is f32; a data set has a row for each example.
 */
#ifndef BELAY_MLP_H
#define BELAY_MLP_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_activation;
enum {
  BELAY_ACTIVATION_LINEAR = 1,
  BELAY_ACTIVATION_RELU = 2,
  BELAY_ACTIVATION_SIGMOID = 3,
  BELAY_ACTIVATION_TANH = 4,
  BELAY_ACTIVATION_BIPOLAR_SIGMOID = 5 /* 2 / (1 + exp(-slope x)) - 1 */
};

enum { BELAY_LAYER_BIASED = 1 };
enum { BELAY_MAX_LAYERS = 4096 };

typedef struct belay_layer {
  uint64_t neurons; /* at least 1 */
  belay_activation activation;
  uint32_t flags;
  double slope; /* positive for the bipolar sigmoid, and 0 for the others */
} belay_layer;

/* The largest error that an activation may have. */
typedef int32_t belay_precision;
enum {
  BELAY_PRECISION_FINE = 0,  /* 2e-6 */
  BELAY_PRECISION_COARSE = 1 /* 1e-3, where that is faster */
};

/* An architecture: a plain description, with nothing to destroy. */
typedef struct belay_mlp {
  uint64_t size;
  uint64_t inputs;           /* at least 1 */
  const belay_layer* layers; /* the last gives the outputs */
  uint64_t layer_count;      /* at least 1 */
  belay_precision precision;
  uint32_t reserved; /* 0 */
} belay_mlp;
#define BELAY_MLP_INIT {sizeof(belay_mlp), 0, NULL, 0, BELAY_PRECISION_FINE, 0}

/* Over all rows and outputs. */
typedef int32_t belay_loss;
enum { BELAY_LOSS_HALF_SUM_OF_SQUARES = 1, BELAY_LOSS_MEAN_SQUARE = 2 /* needs at least one row */ };

BELAY_FALLIBLE belay_error* belay_mlp_get_weight_count(const belay_mlp* mlp, uint64_t* count);

/* The error of each row of `weights`, as a new matrix of one column. It does not depend on the other rows, or on the
 * row's place among them. */
BELAY_FALLIBLE belay_error* belay_mlp_errors(belay_stream stream, const belay_mlp* mlp, belay_view weights,
                                             belay_view inputs, belay_view targets, belay_loss loss,
                                             belay_matrix* errors);

/* `weights` is one row, or one column. The new matrix has a row for each row of `inputs`. */
BELAY_FALLIBLE belay_error* belay_mlp_predict(belay_stream stream, const belay_mlp* mlp, belay_view weights,
                                              belay_view inputs, belay_matrix* outputs);

/* For controllers: row i of the outputs comes from the perceptron with row i of `weights`, applied to row i of
 * `inputs`. `inputs` may also be a single row that all of them share. The target may overlap the weights and the
 * inputs. */
BELAY_FALLIBLE belay_error* belay_mlp_step(belay_stream stream, const belay_mlp* mlp, belay_view weights,
                                           belay_view inputs, belay_matrix* outputs);
BELAY_FALLIBLE belay_error* belay_mlp_step_into(belay_stream stream, belay_view target, const belay_mlp* mlp,
                                                belay_view weights, belay_view inputs);

/* The architecture and `weights`, which is one row or one column, as a safetensors file with a checksum. It replaces
 * any file at `path` atomically. */
BELAY_FALLIBLE belay_error* belay_mlp_save(const belay_mlp* mlp, belay_view weights, const char* path);

/* Gives the architecture, whose layers it puts in `layers`, and the weights as a new matrix of one row. A `capacity` of
 * BELAY_MAX_LAYERS is enough for any file. */
BELAY_FALLIBLE belay_error* belay_mlp_load(belay_stream stream, const char* path, belay_layer* layers,
                                           uint64_t capacity, belay_mlp* mlp, belay_matrix* weights);

BELAY_END_DECLS

#endif
