/* Mutations: how a gated network's child differs from its parent. A mutation changes only what it names. */
#ifndef BELAY_MUTATION_H
#define BELAY_MUTATION_H

#include "belay/base.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_mutation_kind;
enum {
  BELAY_MUTATION_NONE = 0,

  /* Adds a draw from [low, high) to the weight at `index` of BELAY_PART_WEIGHTS. */
  BELAY_MUTATION_NUDGE_WEIGHT = 1,

  /* Each weight, with probability `rate`, gains normal noise of mean 0 and the given `deviation`. */
  BELAY_MUTATION_ADD_NOISE = 2,

  /* The new neuron, input or output takes position `index`, which may be one past the last. Its weights are drawn from
   * [low, high), or equal `low` if `high` does, and a new neuron's state is 0. */
  BELAY_MUTATION_INSERT_NEURON = 3,
  BELAY_MUTATION_INSERT_INPUT = 4,
  BELAY_MUTATION_INSERT_OUTPUT = 5,

  /* Removes the neuron, input or output at `index`. At least one must remain. */
  BELAY_MUTATION_REMOVE_NEURON = 6,
  BELAY_MUTATION_REMOVE_INPUT = 7,
  BELAY_MUTATION_REMOVE_OUTPUT = 8
};

/* A plain value. Members that its kind does not use are 0. */
typedef struct belay_mutation {
  belay_mutation_kind kind;
  uint64_t index;
  double low;
  double high;
  double rate;
  double deviation;
} belay_mutation;

BELAY_END_DECLS

#endif
