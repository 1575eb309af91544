/* Populations: gated networks of any cells and sizes, on the device, each in only the memory that it needs.
 *
 * The matrices here are f32, and as wide as the widest network needs. A narrower network reads the first columns of its
 * input and targets; the outputs that it lacks are 0, and do not count toward its error. What a network computes never
 * depends on the other networks, or on its place among them.
 */
#ifndef BELAY_POPULATION_H
#define BELAY_POPULATION_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/mutation.h"
#include "belay/network.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

/* Its shapes are fixed; its weights and state change. It has at least one network. */
typedef struct belay_population {
  uint64_t id;
} belay_population;

typedef struct belay_population_info {
  uint64_t size;
  uint64_t networks;
  uint64_t inputs; /* these three are the most that any one network has */
  uint64_t outputs;
  uint64_t weights;
} belay_population_info;
#define BELAY_POPULATION_INFO_INIT {sizeof(belay_population_info), 0, 0, 0, 0}

/* Weights and state start as zeros. The shapes are an array, so all have the same `size`. */
BELAY_FALLIBLE belay_error* belay_population_create(belay_stream stream, const belay_network_shape* shapes,
                                                    uint64_t count, belay_population* population);

/* Copies of the networks, state included. */
BELAY_FALLIBLE belay_error* belay_population_gather(belay_stream stream, const belay_network* networks, uint64_t count,
                                                    belay_population* population);

/* A second handle to the same weights and state, destroyed separately. */
BELAY_FALLIBLE belay_error* belay_population_share(belay_population population, belay_population* shared);
BELAY_API belay_error* belay_population_destroy(belay_population population);

BELAY_FALLIBLE belay_error* belay_population_get_info(belay_population population, belay_population_info* info);
BELAY_FALLIBLE belay_error* belay_population_get_shape(belay_population population, uint64_t index,
                                                       belay_network_shape* shape);

/* A handle to one network that shares the population's memory, so a change through either handle is visible through
 * both. It is destroyed separately, and keeps the whole population's memory alive until then. For an independent copy,
 * call belay_network_mutate with BELAY_MUTATION_NONE. */
BELAY_FALLIBLE belay_error* belay_population_share_member(belay_population population, uint64_t index,
                                                          belay_network* network);

/* Draws every weight from [low, high). A draw depends only on the seed, the network's index and the weight's, and is
 * the same on every device. The state is unchanged. */
BELAY_FALLIBLE belay_error* belay_population_fill_uniform(belay_stream stream, belay_population target, double low,
                                                          double high, uint64_t seed);

/* Every network's BELAY_PART_WEIGHTS as a row, for optimisers that work on matrices. Columns beyond a network's last
 * weight are 0 in the new matrix, and ignored in the given one. */
BELAY_FALLIBLE belay_error* belay_population_copy_weights(belay_stream stream, belay_population population,
                                                          belay_matrix* weights);
BELAY_FALLIBLE belay_error* belay_population_set_weights(belay_stream stream, belay_population target,
                                                         belay_view weights);

/* Sets every state to zeros. */
BELAY_FALLIBLE belay_error* belay_population_reset(belay_stream stream, belay_population population);

/* Advances every network by one step. `inputs` has one row for all, or a row for each network. The outputs have a row
 * for each network, and may overlap the inputs. */
BELAY_FALLIBLE belay_error* belay_population_step(belay_stream stream, belay_population population, belay_view inputs,
                                                  belay_matrix* outputs);
BELAY_FALLIBLE belay_error* belay_population_step_into(belay_stream stream, belay_view target,
                                                       belay_population population, belay_view inputs);

/* Advances every network by a step for each of the T rows of `inputs`, in a few launches whatever T is. Row n T + t of
 * the new matrix is network n's output at step t. */
BELAY_FALLIBLE belay_error* belay_population_run(belay_stream stream, belay_population population, belay_view inputs,
                                                 belay_matrix* outputs);

typedef struct belay_sequence_options {
  uint64_t size;
  uint64_t warm_up; /* how many steps at the start are left out of the error; at most T */
} belay_sequence_options;
#define BELAY_SEQUENCE_OPTIONS_INIT {sizeof(belay_sequence_options), 0}

/* The same run, giving only each network's sum of squared differences from `targets`, which has a row for each step.
 * The new matrix has one column. `options` may be NULL. */
BELAY_FALLIBLE belay_error* belay_population_errors(belay_stream stream, belay_population population, belay_view inputs,
                                                    belay_view targets, const belay_sequence_options* options,
                                                    belay_matrix* errors);

typedef struct belay_offspring {
  uint64_t parent; /* an index */
  belay_mutation mutation;
} belay_offspring;

/* The next generation, made on the device in one launch: network i is a copy of offspring[i]'s parent, state included,
 * with its mutation. A draw depends only on the seed, i and the weight's index. */
BELAY_FALLIBLE belay_error* belay_population_breed(belay_stream stream, belay_population parents,
                                                   const belay_offspring* offspring, uint64_t count, uint64_t seed,
                                                   belay_population* children);

/* Weights and state, as a safetensors file with a checksum. It replaces any file at `path` atomically. */
BELAY_FALLIBLE belay_error* belay_population_save(belay_population population, const char* path);
BELAY_FALLIBLE belay_error* belay_population_load(belay_stream stream, const char* path, belay_population* population);

BELAY_END_DECLS

#endif
