#include <algorithm>
#include <utility>

#include "backends/cuda/launch.h"
#include "backends/tasks.h"
#include "base/error.h"
#include "base/text.h"
#include "families/networks/engine.h"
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
uint32_t team_blocks_for(const Work& work, const Population::Group& group) {
  const uint64_t blocks = cuda::gpu_of(work).info().processors * kernels::kStreamedBlocksPerProcessor;
  const uint64_t useful = divide_up(group.most_neurons, kernels::kStreamedThreads / kernels::kWarpThreads);
  return static_cast<uint32_t>(std::clamp<uint64_t>(blocks / group.count, 1, useful));
}

void run_streamed(Work& work, const Run& run, const Population::Group& group, uint32_t team_blocks) {
  uint32_t* arrivals = nullptr;
  if (team_blocks > 1) {
    Allocation& counters = work.temporary(group.count * sizeof(uint32_t));
    work.zero(counters, {0, group.count * sizeof(uint32_t)});
    arrivals = counters.as<uint32_t>();
  }
  cuda::launch(
      work, run.accesses, streamed_kernel(group.cell),
      {uint64_t{group.count} * team_blocks, kernels::kStreamedThreads, 0, team_blocks > 1},
      kernels::SequenceArguments{run.population.members(), group.networks, run.sequence, team_blocks, arrivals});
}

void run_resident(Work& work, const Run& run, const Population::Group& group) {
  cuda::SharedKernel kernel = cuda::kernel_for(work, resident_kernel(group.cell, group.neuron_class));
  const uint64_t shared_bytes = kernels::resident_dynamic_bytes(group.cell, group.neuron_class);
  cuda::allow_shared_bytes(cuda::gpu_of(work), *kernel, shared_bytes);
  const kernels::SequenceArguments arguments{run.population.members(), group.networks, run.sequence, 1, nullptr};
  cuda::launch(work, run.accesses, std::move(kernel),
               {group.count, kernels::resident_threads(group.neuron_class), shared_bytes},
               std::as_bytes(std::span(&arguments, 1)));
}

class CudaEngine final : public Engine {
 public:
  void step(Work& work, const Step& step) const override {
    kernels::StepArguments arguments = step.arguments();
    const kernels::NetworkLayout& layout = arguments.layout;
    const cuda::LaunchShape shape{divide_up(layout.neurons, kernels::kStepThreads / kernels::kWarpThreads),
                                  kernels::kStepThreads};
    if (const size_t input_bytes = layout.inputs * sizeof(float); shape.blocks * input_bytes > kMaxInputBytesOverBus) {
      Allocation& input = work.temporary(input_bytes);
      work.add({step.staging.whole(Access::kRead)},
               commands::Copy{input.address(), step.staging.address(), input_bytes});
      arguments.input = input.as<float>();
    }
    cuda::launch(work, step.accesses(), step_kernel(layout.cell), shape, arguments);
  }

  void run(Work& work, const Run& run) const override {
    const std::span groups = run.population.groups();
    for (size_t index = 0; index < groups.size(); ++index) {
      Population::Group group = groups[index];
      if (!group.is_resident()) {
        run_streamed(work, run, group, team_blocks_for(work, group));
      } else if (run.is_lone_step) {
        for (; index + 1 < groups.size() && groups[index + 1].cell == group.cell; ++index) {
          group.count += groups[index + 1].count;
        }
        run_streamed(work, run, group, 1);
      } else {
        run_resident(work, run, group);
      }
    }
  }

  void run(Work& work, const SmallJob& job) const override {
    const kernels::SmallPass& pass = job.pass;
    cuda::launch(work, job.accesses,
                 small_kernel(std::span(pass.layers).first(pass.layer_count), pass.outputs != nullptr, job.is_coarse),
                 {job.vectors * pass.chunks, kernels::kSmallThreads}, pass);
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<KernelName> cuda_kernels() {
  using tasks::kernel_of;
  std::vector names{
      kernel_of<kernels::DrawWeights>(),   kernel_of<kernels::ResetState>(), kernel_of<kernels::GetWeights>(),
      kernel_of<kernels::SetWeights>(),    kernel_of<kernels::Breed>(),      kernel_of<kernels::UnpackLayer>(),
      kernel_of<kernels::ActivateLayer>(), kernel_of<kernels::AddSquares>(), kernel_of<kernels::TotalErrors>()};
  for (const Cell cell : {Cell::kSummedGate, Cell::kLstm, Cell::kGru}) {
    names.insert(names.end(), {step_kernel(cell), streamed_kernel(cell)});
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
