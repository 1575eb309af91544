/* Evolution with fixed shapes, on the device: choosing parents by fitness, and breeding from them. Nothing here needs
 * the host, so a whole generation can be recorded. A random number depends only on the seed and on what it is drawn
 * for. */
#ifndef BELAY_EVOLUTION_H
#define BELAY_EVOLUTION_H

#include "belay/error.h"
#include "belay/matrix.h"
#include "belay/mutation.h"
#include "belay/population.h"
#include "belay/stream.h"

BELAY_BEGIN_DECLS

typedef int32_t belay_selection_kind;
enum {
  BELAY_SELECTION_TRUNCATION = 1, /* a parent is drawn uniformly from the fittest `count` */
  BELAY_SELECTION_TOURNAMENT = 2  /* a parent is the fittest of `count` candidates, drawn with replacement */
};

typedef struct belay_selection {
  uint64_t size;
  uint64_t count;  /* at least 1; at most the number of candidates for truncation, and 1024 for a tournament */
  uint64_t elites; /* how many of the fittest are copied unchanged; at most the number of candidates */
  belay_selection_kind kind;
  uint32_t reserved; /* 0 */
} belay_selection;
#define BELAY_SELECTION_INIT {sizeof(belay_selection), 2, 0, BELAY_SELECTION_TOURNAMENT, 0}

/* As a child's second parent, it makes the child an unchanged copy of its first. */
enum { BELAY_NO_MATE = -1 };

/* `fitness` is a row or a column of any type, with a value for each of n candidates. Higher is fitter, NaN is least
 * fit, and ties go to the lower index. The new matrix is n x 2, of i64: each child's two parents. The elites come
 * first, in order of fitness, each with BELAY_NO_MATE. */
BELAY_FALLIBLE belay_error* belay_select_parents(belay_stream stream, belay_view fitness,
                                                 const belay_selection* selection, uint64_t seed,
                                                 belay_matrix* parent_indices);

/* How a child's weights come from those of its two parents. */
typedef int32_t belay_crossover;
enum {
  BELAY_CROSSOVER_NONE = 1,      /* all from the first */
  BELAY_CROSSOVER_UNIFORM = 2,   /* each from either, with equal probability */
  BELAY_CROSSOVER_ONE_POINT = 3, /* from the first up to a random cut point, and then from the second */
  BELAY_CROSSOVER_BLEND = 4      /* a + t (b - a), with one t for the child, drawn from [0, 1) */
};

/* Replaces network i of `target` with a child of the two networks of `parents` that row i of `parent_indices` names. It
 * applies the crossover and then the mutation, which must be BELAY_MUTATION_NONE or BELAY_MUTATION_ADD_NOISE. Every
 * child's state is zeros. All the networks have the same shape, and `target` may be `parents`.
 *
 * The indices are of any integer type, and are checked on the device. So an index that names no parent is a fault, like
 * that of a checked kernel: it poisons the target, and the stream's next wait reports it. */
BELAY_FALLIBLE belay_error* belay_population_breed_into(belay_stream stream, belay_population target,
                                                        belay_population parents, belay_view parent_indices,
                                                        belay_crossover crossover, belay_mutation mutation,
                                                        uint64_t seed);

/* The same for f32 matrices with a vector of weights in each row, such as a perceptron's. They may overlap. */
BELAY_FALLIBLE belay_error* belay_matrix_breed_into(belay_stream stream, belay_view target, belay_view parents,
                                                    belay_view parent_indices, belay_crossover crossover,
                                                    belay_mutation mutation, uint64_t seed);

/* Zeroes the state of each network whose value in `mask` is not zero. `mask` is a row or a column of any type. */
BELAY_FALLIBLE belay_error* belay_population_reset_where(belay_stream stream, belay_population population,
                                                         belay_view mask);

BELAY_END_DECLS

#endif
