#include <algorithm>
#include <bit>
#include <utility>

#include "backends/cuda/launch.h"
#include "backends/tasks.h"
#include "base/error.h"
#include "base/text.h"
#include "families/networks/engine.h"
#include "families/networks/operands.h"
#include "kernels/networks/evolution_tasks.h"
#include "kernels/networks/perceptron_tasks.h"
#include "kernels/networks/population_tasks.h"

namespace belay::networks {
namespace {

using cuda::KernelName;
using kernels::Cell;

// Every block fetches the whole input. Beyond this much in all, copying it to the device first is quicker.
constexpr uint64_t kMaxInputBytesOverBus = 256 * kKiB;

const char* name_of(Cell cell) {
  constexpr std::array kNames{"Cell::kSummedGate", "Cell::kLstm", "Cell::kGru"};
  return kNames.at(static_cast<size_t>(cell) - 1);
}

KernelName step_kernel(Cell cell) {
  return {"networks/streamed_network.cu", format_text("step_network<{}>", name_of(cell))};
}

KernelName streamed_kernel(Cell cell) {
  return {"networks/streamed_network.cu", format_text("run_streamed<{}>", name_of(cell))};
}

KernelName resident_kernel(Cell cell, uint32_t neurons) {
  return {"networks/resident_network.cu", format_text("run_resident<{}, {}>", name_of(cell), neurons)};
}

KernelName small_step_kernel(Cell cell, uint32_t width) {
  return {"networks/small_network.cu", format_text("step_small<{}, {}>", name_of(cell), width)};
}

KernelName small_kernel(std::span<const kernels::DenseLayer> layers, bool predicts, bool is_coarse) {
  constexpr std::array kActivations{"kLinear", "kRelu", "kSigmoid", "kBipolar"};
  std::string name = format_text("small_perceptron<{}, {}, {}", predicts, layers.front().inputs, layers.back().neurons);
  for (const kernels::DenseLayer& layer : layers) {
    name += format_text(", Layer<{}, {}, Activation::{}, {}, {}>", layer.inputs, layer.neurons,
                        kActivations.at(static_cast<size_t>(layer.activation)), layer.is_biased, is_coarse);
  }
  return {"networks/small_perceptron.cu", name + ">"};
}

// A few large networks share the whole GPU. Their results do not depend on that.
uint32_t team_blocks_for(const cuda::Gpu& gpu, const Population::Group& group) {
  const uint64_t blocks = gpu.info().processors * kernels::kStreamedBlocksPerProcessor;
  const uint64_t useful = divide_up(group.most_neurons, kernels::kStreamedThreads / kernels::kWarpThreads);
  return gpu.can_launch_cooperatively() ? static_cast<uint32_t>(std::clamp<uint64_t>(blocks / group.count, 1, useful))
                                        : 1;
}

// As many columns as the card's shared memory holds; 0 if the group cannot be resident.
uint32_t input_tile_for(const cuda::Gpu& gpu, const Population::Group& group) {
  uint32_t tile = group.is_resident() ? kernels::kResidentInputTile : 0;
  while (tile > 0 && kernels::resident_dynamic_bytes(group.cell, group.neuron_class, tile) +
                             kernels::most_resident_static_bytes(group.cell, group.neuron_class) >
                         gpu.limits().shared_bytes) {
    tile -= kernels::kQuad;
  }
  return tile;
}

bool is_small(const Population::Group& group) {
  return std::max(group.most_neurons, group.most_inputs) <= kernels::kMaxSmallStepWidth;
}

// How one group is launched.
struct GroupLaunch {
  Population::Group group;
  cuda::SharedKernel kernel;
  cuda::LaunchShape shape;
  uint32_t team_blocks;
  uint32_t input_tile;
};

// A multiprocessor reads at least two weights a cycle from memory, and does better with those in its registers.
uint64_t steps_per_launch(const cuda::Gpu& gpu, std::span<const GroupLaunch> launches) {
  constexpr uint64_t kLatencyCycles = 4000;
  uint64_t all_weights = 0;
  uint64_t most_of_a_block = 0;
  for (const GroupLaunch& own : launches) {
    all_weights += own.group.weights;
    most_of_a_block = std::max(most_of_a_block, own.group.most_weights / own.team_blocks);
  }
  const uint64_t weights = std::max(all_weights / gpu.info().processors, most_of_a_block);
  const uint64_t steps = gpu.cycles_per_launch() / (kLatencyCycles + weights / 2);
  return std::max<uint64_t>(steps / kernels::kChunkSteps, 1) * kernels::kChunkSteps;
}

// Runs the groups through the sequence concurrently, in enough turns to keep each launch short. A group whose networks
// each have a team of several blocks must be the only one.
void advance(Work& work, const Run& run, std::vector<GroupLaunch> groups) {
  const Work::Frame frame(work);
  const auto zeros = [&](uint64_t bytes) {
    Allocation& memory = work.temporary(bytes);
    work.zero(memory, {0, bytes});
    return &memory;
  };
  const uint64_t steps = steps_per_launch(cuda::gpu_of(work), groups);
  const uint64_t turns = divide_up(run.sequence.steps, steps);
  kernels::SequenceArguments shared{};
  shared.members = run.population.members();
  shared.sequence = run.sequence;
  if (turns > 1 && run.sequence.errors != nullptr) {
    shared.errors_so_far = zeros(run.population.size() * sizeof(double))->as<double>();
  }
  const GroupLaunch& first = groups.front();
  Allocation* const arrivals = first.team_blocks > 1 ? zeros(first.group.count * sizeof(uint32_t)) : nullptr;
  shared.arrivals = arrivals == nullptr ? nullptr : arrivals->as<uint32_t>();
  auto add_turn = [=, groups = std::move(groups)](Work& step, uint64_t index) {
    if (arrivals != nullptr && index > 0) {
      step.zero(*arrivals, {0, arrivals->bytes()});
    }
    kernels::SequenceArguments arguments = shared;
    arguments.first_step = index * steps;
    arguments.end_step = std::min(arguments.first_step + steps, arguments.sequence.steps);
    std::vector<commands::Launch> launches;
    for (const GroupLaunch& own : groups) {
      arguments.networks = own.group.networks;
      arguments.team_blocks = own.team_blocks;
      arguments.input_tile = own.input_tile;
      launches.push_back(cuda::make_launch(step, own.kernel, own.shape, std::as_bytes(std::span(&arguments, 1))));
    }
    cuda::launch_side_by_side(step, {}, std::move(launches));
  };
  // An interrupt would leave the networks part of the way through.
  work.add_steps(turns, run.accesses, std::move(add_turn), /*is_interruptible=*/false);
}

void run_streamed(Work& work, const Run& run, const Population::Group& group, uint32_t team_blocks) {
  const cuda::LaunchShape shape{uint64_t{group.count} * team_blocks, kernels::kStreamedThreads, 0, team_blocks > 1};
  advance(work, run, {{group, cuda::kernel_for(work, streamed_kernel(group.cell)), shape, team_blocks, 0}});
}

GroupLaunch resident_launch(const Work& work, const Population::Group& group, uint32_t input_tile) {
  const cuda::SharedKernel kernel = cuda::kernel_for(work, resident_kernel(group.cell, group.neuron_class));
  const uint64_t shared_bytes = kernels::resident_dynamic_bytes(group.cell, group.neuron_class, input_tile);
  cuda::allow_shared_bytes(cuda::gpu_of(work), *kernel, shared_bytes);
  return {group, kernel, {group.count, kernels::resident_threads(group.neuron_class), shared_bytes}, 1, input_tile};
}

void step_small(Work& work, const Run& run, const Population::Group& group) {
  const uint32_t width = std::bit_ceil(std::max({group.most_neurons, group.most_inputs, kernels::kSmallLaneColumns}));
  cuda::launch(work, run.accesses, small_step_kernel(group.cell, width),
               {divide_up(group.count, kernels::small_networks_per_block(width)), kernels::kSmallStepThreads},
               kernels::SmallStepArguments{run.population.members(), group.networks, group.count, run.sequence});
}

// Groups of one cell whose networks each take one block share a launch.
void step_groups(Work& work, const Run& run) {
  const std::span groups = run.population.groups();
  for (size_t index = 0; index < groups.size(); ++index) {
    Population::Group group = groups[index];
    if (!group.is_resident()) {
      run_streamed(work, run, group, team_blocks_for(cuda::gpu_of(work), group));
    } else if (is_small(group)) {
      step_small(work, run, group);
    } else {
      while (index + 1 < groups.size() && groups[index + 1].cell == group.cell && !is_small(groups[index + 1])) {
        group.count += groups[++index].count;
      }
      run_streamed(work, run, group, 1);
    }
  }
}

// The caller sets where the results go. The inputs have contiguous rows.
kernels::SmallPass small_pass(const FusedPass& pass, const View& inputs) {
  kernels::SmallPass small{};
  small.weights = pass.weights.strided<const float>();
  small.inputs = inputs.strided<const float>();
  small.rows = inputs.rows();
  small.chunks = static_cast<uint32_t>(divide_up(inputs.rows(), kernels::kSmallChunkRows));
  std::ranges::copy(pass.layers, std::begin(small.layers));
  return small;
}

class CudaEngine final : public Engine {
 public:
  void step(Work& work, const Step& step) const override {
    kernels::StepLaunch launch{step.arguments(), {}};
    kernels::StepArguments& arguments = launch.step;
    const kernels::NetworkLayout& layout = arguments.layout;
    const cuda::LaunchShape shape{divide_up(layout.neurons, kernels::kStepThreads / kernels::kWarpThreads),
                                  kernels::kStepThreads};
    if (layout.inputs <= kernels::kMaxCarriedInputs) {
      std::copy_n(std::exchange(arguments.input, nullptr), layout.inputs, std::begin(launch.carried_input));
    } else if (const size_t input_bytes = layout.inputs * sizeof(float);
               shape.blocks * input_bytes > kMaxInputBytesOverBus) {
      Allocation& input = work.temporary(input_bytes);
      work.add({step.staging.whole(Access::kRead)},
               commands::Copy{input.address(), step.staging.address(), input_bytes});
      arguments.input = input.as<float>();
    }
    cuda::launch(work, step.accesses(), step_kernel(layout.cell), shape, launch);
  }

  void run(Work& work, const Run& run) const override {
    if (run.is_lone_step) {
      step_groups(work, run);
      return;
    }
    const cuda::Gpu& gpu = cuda::gpu_of(work);
    std::vector<GroupLaunch> resident;
    for (const Population::Group& group : run.population.groups()) {
      if (const uint32_t input_tile = input_tile_for(gpu, group); input_tile > 0) {
        resident.push_back(resident_launch(work, group, input_tile));
      } else {
        run_streamed(work, run, group, team_blocks_for(gpu, group));
      }
    }
    if (!resident.empty()) {
      advance(work, run, std::move(resident));
    }
  }

  [[nodiscard]] bool can_fuse(std::span<const kernels::DenseLayer> layers) const override {
    return layers.size() <= kernels::kMaxSmallLayers && layers.back().end_weight() <= kernels::kMaxSmallWeights &&
           std::ranges::max(layers, {}, &kernels::DenseLayer::neurons).neurons <= kernels::kMaxSmallWidth &&
           std::max(layers.front().inputs, layers.back().neurons) <= kernels::kMaxSmallRowValues;
  }

  View sum_squares(Work& work, const FusedPass& pass, const View& targets) const override {
    const View input_rows = with_contiguous_rows(work, pass.inputs);
    const View target_rows = with_contiguous_rows(work, targets);
    kernels::SmallPass small = small_pass(pass, input_rows);
    View sums = View::temporary(work, ElementType(BELAY_F64), pass.weights.rows(), small.chunks);
    small.targets = target_rows.strided<const float>();
    small.sums = sums.data<double>();
    cuda::launch(work, {pass.weights.read(), input_rows.read(), target_rows.read(), sums.overwrite()},
                 small_kernel(pass.layers, false, pass.is_coarse), {sums.count(), kernels::kSmallThreads}, small);
    return sums;
  }

  void predict(Work& work, const View& outputs, const FusedPass& pass) const override {
    const View input_rows = with_contiguous_rows(work, pass.inputs);
    kernels::SmallPass small = small_pass(pass, input_rows);
    small.outputs = outputs.data<float>();
    cuda::launch(work, {pass.weights.read(), input_rows.read(), outputs.overwrite()},
                 small_kernel(pass.layers, true, pass.is_coarse), {small.chunks, kernels::kSmallThreads}, small);
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<KernelName> cuda_kernels() {
  using kernels::InPieces;
  using tasks::kernel_of;
  std::vector names{kernel_of<InPieces<kernels::DrawWeights>>(),
                    kernel_of<kernels::ResetState>(),
                    kernel_of<kernels::GetWeights>(),
                    kernel_of<InPieces<kernels::SetWeights>>(),
                    kernel_of<InPieces<kernels::Breed>>(),
                    kernel_of<kernels::SelectParents>(),
                    kernel_of<kernels::BreedRows>(),
                    kernel_of<kernels::StepLayer>(),
                    kernel_of<kernels::UnpackLayer>(),
                    kernel_of<kernels::ActivateLayer>(),
                    kernel_of<kernels::AddSquares>(),
                    kernel_of<kernels::TotalErrors>()};
  for (const Cell cell : {Cell::kSummedGate, Cell::kLstm, Cell::kGru}) {
    names.insert(names.end(), {step_kernel(cell), streamed_kernel(cell)});
    for (uint32_t width = kernels::kSmallLaneColumns; width <= kernels::kMaxSmallStepWidth; width *= 2) {
      names.push_back(small_step_kernel(cell, width));
    }
    for (const uint32_t neurons : kernels::kResidentClasses) {
      if (neurons <= kernels::max_resident_neurons(cell)) {
        names.push_back(resident_kernel(cell, neurons));
      }
    }
  }
  using enum kernels::Activation;
  const std::array<kernels::DenseLayer, 4> layers{{{0, 2, 5, 1, kBipolar, true},
                                                   {0, 5, 4, 1, kSigmoid, false},
                                                   {0, 4, 30, 1, kRelu, true},
                                                   {0, 30, 1, 1, kLinear, true}}};
  names.insert(names.end(), {small_kernel(std::span(layers).first(2), false, false),
                             small_kernel(std::span(layers).first(2), true, true), small_kernel(layers, false, true)});
  return names;
}

}  // namespace belay::networks
