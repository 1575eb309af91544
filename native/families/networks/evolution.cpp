#include "families/networks/evolution.h"

#include <array>
#include <string>

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "families/matrices/copy.h"
#include "families/networks/breeding.h"
#include "families/networks/operands.h"
#include "families/ordering/sort.h"
#include "kernels/networks/evolution_tasks.h"

namespace belay::networks {
namespace {

using kernels::BreedRows;

static_assert(kernels::kNoMate == BELAY_NO_MATE);

void require_valid(const belay_selection& selection, uint64_t candidates) {
  const bool is_tournament = selection.kind == BELAY_SELECTION_TOURNAMENT;
  if (!is_tournament && selection.kind != BELAY_SELECTION_TRUNCATION) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a kind of selection", selection.kind);
  }
  if (selection.count == 0) {
    fail(BELAY_ERROR_ARGUMENT, "the selection chooses among 0 candidates, but needs at least 1");
  }
  if (is_tournament && selection.count > limits::kTournament) {
    fail(BELAY_ERROR_LIMIT, "a tournament of {} is more than the limit of {}", selection.count, limits::kTournament);
  }
  if (!is_tournament && selection.count > candidates) {
    fail(BELAY_ERROR_SHAPE, "the selection has {} parents, but there are only {} candidates", selection.count,
         candidates);
  }
  if (selection.elites > candidates) {
    fail(BELAY_ERROR_SHAPE, "the selection has {} elites, but there are only {} candidates", selection.elites,
         candidates);
  }
}

void require_valid(const Breeding& breeding, uint64_t children) {
  const View& indices = breeding.parent_indices;
  if (breeding.crossover < BELAY_CROSSOVER_NONE || breeding.crossover > BELAY_CROSSOVER_BLEND) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a kind of crossover", breeding.crossover);
  }
  require_valid_mutation(breeding.mutation);
  if (breeding.mutation.kind != BELAY_MUTATION_NONE && breeding.mutation.kind != BELAY_MUTATION_ADD_NOISE) {
    fail(BELAY_ERROR_ARGUMENT,
         "the mutation must add noise or be none; the other kinds apply only to breeding from a list of offspring");
  }
  if (indices.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "the parent indices hold {}, but must be integers", indices.type().name());
  }
  if (indices.rows() != children || indices.columns() != 2) {
    fail(BELAY_ERROR_SHAPE, "the parent indices are {}, but must be {}x2: a row of two for each child", indices.shape(),
         children);
  }
}

void require_one_shape(const Population& population, std::string_view role, const Shape& shape) {
  const size_t other = population.shapes().front() == shape ? population.first_of_another_shape() : 0;
  if (other < population.size()) {
    fail(BELAY_ERROR_SHAPE, "network {} of {} is {}, but the first parent is {}; all must have one shape", other, role,
         population.shapes()[other].describe(), shape.describe());
  }
}

Work::DescribeFault describe_bad_index(uint64_t parent_count, bool is_signed) {
  return [=](const kernels::FaultData& fault) {
    const uint64_t index = fault.words[BreedRows::kIndex];
    return format_text("breeding: row {}, column {} of the parent indices is {}, but there are {} parents",
                       fault.words[BreedRows::kRowPlusOne] - 1, fault.words[BreedRows::kColumn],
                       is_signed ? format_text("{}", static_cast<int64_t>(index)) : format_text("{}", index),
                       parent_count);
  };
}

// `task` has its children and parents, and `accesses` are to those.
void breed_rows(Work& work, BreedRows task, const Breeding& breeding, std::array<Access, 2> accesses) {
  task.indices = any_elements(breeding.parent_indices);
  task.crossover = static_cast<kernels::Crossover>(breeding.crossover);
  task.noise = noise_of(breeding.mutation);
  task.seed = work.seed(breeding.seed);
  task.fault = work.check_for_fault(describe_bad_index(task.parent_count, task.indices.is_signed));
  work.declare(breeding.parent_indices.read());
  tasks::run(work, task, {1, task.child_count * task.floats}, accesses);
}

}  // namespace

View select_parents(Work& work, const View& fitness, const belay_selection& selection, uint64_t seed) {
  const uint64_t count = fitness.count();
  if (std::min(fitness.rows(), fitness.columns()) != 1) {
    fail(BELAY_ERROR_SHAPE, "the fitness is {}, but must be one row or one column, and not empty", fitness.shape());
  }
  require_valid(selection, count);
  const bool is_tournament = selection.kind == BELAY_SELECTION_TOURNAMENT;
  const View ranking = ordering::arg_sort(work, fitness, BELAY_ORDER_DESCENDING, BELAY_PER_MATRIX);
  View parents = View::allocate(work.stream(), ElementType(BELAY_I64), count, 2, purposes::kMatrix);
  const kernels::SelectParents task{.ranking = ranking.data<const int64_t>(),
                                    .parents = parents.data<int64_t>(),
                                    .children = count,
                                    .elites = selection.elites,
                                    .pool = is_tournament ? count : selection.count,
                                    .draws = is_tournament ? selection.count : 1,
                                    .seed = work.seed(seed)};
  tasks::run(work, task, {1, parents.count()}, {ranking.read(), parents.overwrite()});
  return parents;
}

// Networks of one shape lie at equal distances, so they are the rows of a matrix.
void breed_into(Work& work, const Population& target, const Population& parents, const Breeding& breeding) {
  const Shape& shape = parents.shapes().front();
  require_one_shape(parents, "the parents", shape);
  require_one_shape(target, "the target", shape);
  require_valid(breeding, target.size());

  Access source = parents.access(Access::kRead);
  if (&target == &parents) {
    Allocation& copy = work.temporary(source.range.size());
    work.add({source}, commands::Copy{copy.address(), source.allocation->address(), source.range.size()});
    source.allocation = &copy;
  }
  BreedRows task{};
  task.floats = target.floats() / target.size();
  task.children = {target.members().memory, task.floats, 1};
  task.child_count = target.size();
  task.parents = {source.allocation->as<const float>(), task.floats, 1};
  task.parent_count = parents.size();
  task.weights = shape.layout().weight_count();
  breed_rows(work, task, breeding, {source, target.access(Access::kOverwrite)});
}

void breed_into(Work& work, const View& target, const View& parents, const Breeding& breeding) {
  require_f32(parents, "the parents");
  require_columns(target, "the children", parents.columns(), "each parent", "weights");
  require_valid(breeding, target.rows());
  if (target.empty()) {
    return;
  }
  const View source = target.may_overlap(parents) ? matrices::snapshot(work, parents) : parents;
  BreedRows task{};
  task.floats = task.weights = target.columns();
  task.children = target.strided<float>();
  task.child_count = target.rows();
  task.parents = source.strided<const float>();
  task.parent_count = source.rows();
  breed_rows(work, task, breeding, {source.read(), target.overwrite()});
}

}  // namespace belay::networks
