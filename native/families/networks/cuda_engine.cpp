#include <algorithm>

#include "backends/cuda/queue.h"
#include "backends/tasks.h"
#include "base/error.h"
#include "base/text.h"
#include "families/networks/engine.h"
#include "kernels/networks/perceptron_tasks.h"
#include "kernels/networks/population_tasks.h"

namespace belay::networks {
namespace {

using cuda::CudaQueue;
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

// The launches that take a population through a sequence.
class RunPlan {
 public:
  RunPlan(Stream& stream, const Run& run) : stream_(stream), run_(run), accesses_(run.accesses) {
    const std::span groups = run.population.groups();
    for (size_t index = 0; index < groups.size(); ++index) {
      Population::Group group = groups[index];
      if (!group.is_resident()) {
        add_streamed(group, team_blocks_for(group));
      } else if (run.is_lone_step) {
        for (; index + 1 < groups.size() && groups[index + 1].cell == group.cell; ++index) {
          group.count += groups[index + 1].count;
        }
        add_streamed(group, 1);
      } else {
        add_resident(group);
      }
    }
  }

  void submit() const {
    stream_.submit(accesses_, [&](Queue&) {
      const auto start = [&](const Launch& launch) {
        CudaQueue::of(stream_).launch(launch.kernel, launch.shape, launch.arguments);
      };
      start(launches_.front());
      past_retrying([&] { std::for_each(launches_.begin() + 1, launches_.end(), start); });
    });
  }

 private:
  struct Launch {
    cuda::Kernel kernel;
    cuda::LaunchShape shape;
    kernels::SequenceArguments arguments;
  };

  // A few large networks share the whole GPU. Their results do not depend on that.
  [[nodiscard]] uint32_t team_blocks_for(const Population::Group& group) const {
    const uint64_t blocks = CudaQueue::of(stream_).gpu().info().processors * kernels::kStreamedBlocksPerProcessor;
    const uint64_t useful = divide_up(group.most_neurons, kernels::kStreamedThreads / kernels::kWarpThreads);
    return static_cast<uint32_t>(std::clamp<uint64_t>(blocks / group.count, 1, useful));
  }

  void add_streamed(const Population::Group& group, uint32_t team_blocks) {
    uint32_t* arrivals = nullptr;
    if (team_blocks > 1) {
      counters_.push_back(Allocation::on_device(stream_, group.count * sizeof(uint32_t), Purpose::kTemporary));
      accesses_.push_back(counters_.back()->whole(Access::kWrite));
      arrivals = counters_.back()->as<uint32_t>();
    }
    launches_.push_back({cuda::kernel_for(stream_, streamed_kernel(group.cell)),
                         {uint64_t{group.count} * team_blocks, kernels::kStreamedThreads, 0, team_blocks > 1},
                         {run_.population.members(), group.networks, run_.sequence, team_blocks, arrivals}});
  }

  void add_resident(const Population::Group& group) {
    const cuda::Kernel kernel = cuda::kernel_for(stream_, resident_kernel(group.cell, group.neuron_class));
    const uint64_t shared_bytes = kernels::resident_dynamic_bytes(group.cell, group.neuron_class);
    CudaQueue::of(stream_).allow_shared_bytes(kernel, shared_bytes);
    launches_.push_back({kernel,
                         {group.count, kernels::resident_threads(group.neuron_class), shared_bytes},
                         {run_.population.members(), group.networks, run_.sequence, 1, nullptr}});
  }

  Stream& stream_;
  const Run& run_;
  std::vector<Access> accesses_;
  std::vector<std::shared_ptr<Allocation>> counters_;
  std::vector<Launch> launches_;
};

class CudaEngine final : public Engine {
 public:
  Ticket step(Stream& stream, const Step& step) const override {
    CudaQueue& queue = CudaQueue::of(stream);
    kernels::StepArguments arguments = step.arguments();
    const kernels::NetworkLayout& layout = arguments.layout;
    const cuda::Kernel kernel = cuda::kernel_for(stream, step_kernel(layout.cell));
    const cuda::LaunchShape shape{divide_up(layout.neurons, kernels::kStepThreads / kernels::kWarpThreads),
                                  kernels::kStepThreads};

    const size_t input_bytes = layout.inputs * sizeof(float);
    if (shape.blocks * input_bytes <= kMaxInputBytesOverBus) {
      return stream.submit(step.accesses(), [&](Queue&) { queue.launch(kernel, shape, arguments); });
    }
    const auto input = Allocation::on_device(stream, input_bytes, Purpose::kTemporary);
    arguments.input = input->as<float>();
    const auto [network, staging] = step.accesses();
    return stream.submit({network, staging, input->whole(Access::kOverwrite)}, [&](Queue&) {
      queue.copy(input->address(), step.staging.address(), input_bytes);
      queue.launch(kernel, shape, arguments);
    });
  }

  void run(Stream& stream, const Run& run) const override { RunPlan(stream, run).submit(); }

  void run(Stream& stream, const SmallJob& job) const override {
    const kernels::SmallPass& pass = job.pass;
    const cuda::Kernel kernel = cuda::kernel_for(
        stream, small_kernel(std::span(pass.layers).first(pass.layer_count), pass.outputs != nullptr, job.is_coarse));
    stream.submit(job.accesses, [&](Queue&) {
      CudaQueue::of(stream).launch(kernel, {job.vectors * pass.chunks, kernels::kSmallThreads}, pass);
    });
  }
};

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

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
