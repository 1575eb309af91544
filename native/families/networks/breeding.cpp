#include "families/networks/breeding.h"

#include <array>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "core/transfer.h"
#include "families/matrices/fill.h"
#include "families/networks/pieces.h"
#include "kernels/networks/population_tasks.h"

namespace belay::networks {
namespace {

// The members of belay_mutation that a kind does not use must be 0, so that later versions can give them a meaning.
void require_unused(bool are_zero, std::string_view members) {
  if (!are_zero) {
    fail(BELAY_ERROR_ARGUMENT, "this kind of mutation does not use {}, which must be 0", members);
  }
}

void require_noise(const belay_mutation& mutation) {
  if (std::isnan(mutation.rate) || mutation.rate < 0 || mutation.rate > 1) {
    fail(BELAY_ERROR_ARGUMENT, "the rate is {}, but must be from 0 to 1", mutation.rate);
  }
  if (!std::isfinite(static_cast<float>(mutation.deviation)) || mutation.deviation < 0) {
    fail(BELAY_ERROR_ARGUMENT, "the deviation is {}, but must be a finite f32, and not negative", mutation.deviation);
  }
}

Shape shape_after(const Shape& parent, const belay_mutation& mutation) {
  const kernels::NetworkLayout& layout = parent.layout();
  const uint64_t index = mutation.index;
  if (mutation.kind == BELAY_MUTATION_NUDGE_WEIGHT && index >= layout.weight_count()) {
    fail(BELAY_ERROR_INDEX, "weight {} was asked for, but the network has {}", index, layout.weight_count());
  }
  if (mutation.kind < BELAY_MUTATION_INSERT_NEURON) {
    return parent;
  }

  // Insertions and removals both come in this order.
  constexpr std::array kNouns{"neuron", "input", "output"};
  std::array<uint64_t, kNouns.size()> extents{layout.neurons, layout.inputs, layout.outputs};
  const size_t axis = static_cast<size_t>(mutation.kind - BELAY_MUTATION_INSERT_NEURON) % kNouns.size();
  uint64_t& extent = extents.at(axis);
  const char* const noun = kNouns.at(axis);
  if (mutation.kind < BELAY_MUTATION_REMOVE_NEURON) {
    if (index > extent) {
      fail(BELAY_ERROR_INDEX,
           "cannot insert a new {0} at index {1}: the network has {2}, so the index must be at most {2}", noun, index,
           extent);
    }
    ++extent;
  } else {
    if (index >= extent) {
      fail(BELAY_ERROR_INDEX, "cannot remove {} {}: the network has {}", noun, index, extent);
    }
    if (--extent == 0) {
      fail(BELAY_ERROR_SHAPE, "the network has 1 {}, which cannot be removed: it needs at least 1", noun);
    }
  }
  return {parent.cell(), extents[0], extents[1], extents[2]};
}

// The children that are planned so far.
class BreedingPlan {
 public:
  void add(const Network& parent, const belay_mutation& mutation) {
    require_valid_mutation(mutation);
    shapes_.push_back(shape_after(parent.shape(), mutation));
    lineages_.push_back({parent.floats(), parent.shape().layout(), mutation.index,
                         mutation.kind == BELAY_MUTATION_NUDGE_WEIGHT,
                         matrices::uniform_range<float>(mutation.low, mutation.high), noise_of(mutation)});
  }

  // The parents have been declared as read.
  Population build(Work& work, uint64_t seed) && {
    Population children(work.stream(), std::move(shapes_));
    const auto lineages = uploaded(work.stream(), lineages_, purposes::kTemporary);
    run_in_pieces(work, children,
                  kernels::Breed{children.members(), lineages->as<const kernels::Lineage>(), work.seed(seed)},
                  {lineages->whole(Access::kRead), children.read_table(), children.access(Access::kOverwrite)});
    return children;
  }

 private:
  std::vector<Shape> shapes_;
  std::vector<kernels::Lineage> lineages_;
};

}  // namespace

void require_valid_mutation(const belay_mutation& mutation) {
  const belay_mutation_kind kind = mutation.kind;
  if (kind < BELAY_MUTATION_NONE || kind > BELAY_MUTATION_REMOVE_OUTPUT) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a kind of mutation", kind);
  }
  const bool adds_noise = kind == BELAY_MUTATION_ADD_NOISE;
  const bool has_index = kind != BELAY_MUTATION_NONE && !adds_noise;
  const bool has_range = has_index && kind < BELAY_MUTATION_REMOVE_NEURON;
  require_unused(has_index || mutation.index == 0, "the index");
  require_unused(has_range || (mutation.low == 0 && mutation.high == 0), "low and high");
  require_unused(adds_noise || (mutation.rate == 0 && mutation.deviation == 0), "the rate and the deviation");
  require_noise(mutation);
}

kernels::Noise noise_of(const belay_mutation& mutation) {
  return {static_cast<float>(mutation.rate), static_cast<float>(mutation.deviation)};
}

Population breed(Work& work, const Population& parents, std::span<const belay_offspring> offspring, uint64_t seed) {
  require_population_size(offspring.size());
  BreedingPlan plan;
  for (size_t index = 0; index < offspring.size(); ++index) {
    try {
      plan.add(parents.network(offspring[index].parent), offspring[index].mutation);
    } catch (const Error& error) {
      fail(error.code(), "offspring {}: {}", index, error.what());
    }
  }
  work.declare(parents.access(Access::kRead));
  return std::move(plan).build(work, seed);
}

Network mutate(Work& work, const Network& parent, const belay_mutation& mutation, uint64_t seed) {
  BreedingPlan plan;
  plan.add(parent, mutation);
  work.declare(parent.access(Access::kRead));
  return std::move(plan).build(work, seed).network(0);
}

Population gather(Work& work, std::span<const Network> networks) {
  BreedingPlan plan;
  for (const Network& network : networks) {
    plan.add(network, {});
    work.declare(network.access(Access::kRead));
  }
  return std::move(plan).build(work, 0);
}

}  // namespace belay::networks
