#include "families/networks/running.h"

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "families/matrices/copy.h"
#include "families/networks/engine.h"
#include "families/networks/operands.h"
#include "kernels/networks/population_tasks.h"

namespace belay::networks {
namespace {

std::string_view widest_of(const Population& population) {
  return population.size() == 1 ? "the network" : "the widest network";
}

void require_inputs(const Population& population, const View& inputs) {
  require_columns(inputs, "the inputs", population.widths().inputs, widest_of(population), "inputs");
}

void require_step_inputs(const Population& population, const View& inputs) {
  require_inputs(population, inputs);
  if (inputs.rows() != 1 && inputs.rows() != population.size()) {
    fail(BELAY_ERROR_SHAPE, "the inputs are {}, but a step needs 1 row for all networks or one for each of the {}",
         inputs.shape(), population.size());
  }
}

// Has a step for each row of `inputs`. The caller sets where the outputs go.
Run run_over(const Population& population, const View& inputs) {
  kernels::Sequence sequence{};
  sequence.inputs = inputs.data<const float>();
  sequence.step_stride = inputs.row_stride();
  sequence.steps = inputs.rows();
  sequence.width = static_cast<uint32_t>(population.widths().outputs);
  return {population, sequence, false, {population.access(Access::kWrite), population.read_table(), inputs.read()}};
}

void store_outputs(Work& work, Run run, const View& outputs) {
  run.sequence.outputs = outputs.strided<float>();
  run.accesses.push_back(outputs.overwrite());
  engine_for<Engine>(work).run(work, run);
}

void step_checked(Work& work, const View& target, const Population& population, const View& inputs) {
  const View rows = target.may_overlap(inputs) ? matrices::snapshot(work, inputs) : with_contiguous_rows(work, inputs);
  Run run = run_over(population, rows);
  run.sequence.steps = 1;
  run.sequence.network_stride = rows.rows() == 1 ? 0 : rows.row_stride();
  run.is_lone_step = true;
  store_outputs(work, std::move(run), target);
}

void reset_states(Work& work, const Population& population, const kernels::AnyElements& mask) {
  uint64_t most_neurons = 0;
  for (const Population::Group& group : population.groups()) {
    most_neurons = std::max<uint64_t>(most_neurons, group.most_neurons);
  }
  tasks::run(work, kernels::ResetState{population.members(), mask}, {population.size(), 2 * most_neurons},
             {population.access(Access::kScatter), population.read_table()});
}

}  // namespace

void reset(Work& work, const Population& population) { reset_states(work, population, {}); }

void reset_where(Work& work, const Population& population, const View& mask) {
  if (mask.count() != population.size() || std::min(mask.rows(), mask.columns()) != 1) {
    fail(BELAY_ERROR_SHAPE, "the mask is {}, but needs one row or one column with a value for each of the {} networks",
         mask.shape(), population.size());
  }
  work.declare(mask.read());
  reset_states(work, population, any_elements(mask.columns() == 1 ? mask : mask.transposed()));
}

View step(Work& work, const Population& population, const View& inputs) {
  require_step_inputs(population, inputs);
  View outputs = new_floats(work, population.size(), population.widths().outputs);
  step_checked(work, outputs, population, inputs);
  return outputs;
}

void step_into(Work& work, const View& target, const Population& population, const View& inputs) {
  require_step_inputs(population, inputs);
  require_columns(target, "the outputs", population.widths().outputs, widest_of(population), "outputs");
  if (target.rows() != population.size()) {
    fail(BELAY_ERROR_SHAPE, "the outputs are {}, but need a row for each of the {} networks", target.shape(),
         population.size());
  }
  step_checked(work, target, population, inputs);
}

View run(Work& work, const Population& population, const View& inputs) {
  require_inputs(population, inputs);
  if (inputs.rows() > limits::kArrayBytes / population.size()) {
    fail(BELAY_ERROR_LIMIT, "{} steps of {} networks are more than one array can hold", inputs.rows(),
         population.size());
  }
  View outputs = new_floats(work, population.size() * inputs.rows(), population.widths().outputs);
  if (!inputs.empty()) {
    const View rows = with_contiguous_rows(work, inputs);
    store_outputs(work, run_over(population, rows), outputs);
  }
  return outputs;
}

View errors(Work& work, const Population& population, const View& inputs, const View& targets, uint64_t warm_up) {
  require_inputs(population, inputs);
  require_columns(targets, "the targets", population.widths().outputs, widest_of(population), "outputs");
  require_row_for_each(targets, inputs);
  if (warm_up > inputs.rows()) {
    fail(BELAY_ERROR_INDEX, "the warm-up is {} steps, but the sequence has only {}", warm_up, inputs.rows());
  }
  View result = new_floats(work, population.size(), 1);
  if (!inputs.empty()) {
    const View rows = with_contiguous_rows(work, inputs);
    Run run = run_over(population, rows);
    run.sequence.targets = targets.strided<const float>();
    run.sequence.warm_up = warm_up;
    run.sequence.errors = result.data<float>();
    run.accesses.insert(run.accesses.end(), {targets.read(), result.overwrite()});
    engine_for<Engine>(work).run(work, run);
  }
  return result;
}

}  // namespace belay::networks
