#include <algorithm>
#include <bit>

#include "backends/cuda/launch.h"
#include "families/expressions/cuda_source.h"
#include "families/expressions/engine.h"

namespace belay::expressions {
namespace {

using kernels::kExpressionThreads;
using kernels::ReductionPass;

// Each segment is one chain of dependent steps, so these trade the partial states' traffic against latency.
constexpr uint64_t kBlockSegmentAlong = 4096;
constexpr uint64_t kBlockSegmentDown = 64;
constexpr uint64_t kSegmentOfStates = 512;

// Merging the lanes' states costs more than adding a run, so short lines get few lanes.
constexpr uint64_t kRunsPerLane = 4;

// A pessimistic estimate of how many of a plan's steps a multiprocessor finishes in a cycle.
constexpr uint64_t kStepsPerCycle = 16;

cuda::LaunchShape covering(uint64_t threads) { return {divide_up(threads, kExpressionThreads), kExpressionThreads}; }

// Launches the plan's own instance of a kernel. Its arguments end in the plan's inputs, which are filled in already.
template <class Arguments>
void launch(Work& work, const Plan& plan, std::string_view kernel, uint64_t threads, const Arguments& arguments,
            const Access& output) {
  const auto recipe = [&] {
    return cuda::KernelTable::Recipe{name_for(plan, kernel), program_for(plan, std::string(kernel))};
  };
  const size_t used_bytes = offsetof(Arguments, inputs) + plan.inputs.size() * sizeof(kernels::Input);
  plan.declare_reads(work);
  cuda::launch(work, {output}, cuda::kernel_for(work, key_for(plan, kernel), recipe), covering(threads),
               std::as_bytes(std::span(&arguments, 1)).first(used_bytes));
}

// `step` is how many items make it worth having one more lane.
ReductionPass pass_over(const Reduction& reduction, uint64_t length, uint64_t segment_length, uint64_t step) {
  return {.lines = reduction.lines,
          .length = length,
          .segment_length = segment_length,
          .segments = std::max<uint64_t>(divide_up(length, segment_length), 1),
          .lanes = cuda::lanes_for(length, step),
          .values = reduction.length,
          .first_thread = 0,
          .output = nullptr};
}

// The passes of one reduction. Each stores states in a temporary for the next, and the last stores the result.
class Passes {
 public:
  Passes(Work& work, const Reduction& reduction, size_t state_bytes, std::string reducer)
      : work_(work), reduction_(reduction), state_bytes_(state_bytes), reducer_(std::move(reducer)) {}

  void run() {
    ReductionPass pass = reduce_values();
    while (pass.segments > 1) {
      pass = merge_states(pass);
    }
  }

 private:
  ReductionPass reduce_values() {
    const Plan& plan = reduction_.plan;
    const bool down = reduction_.is_down_columns;
    kernels::ReduceArguments<kernels::kMaxInputs> arguments;
    arguments.domain = plan.bind(arguments.inputs);
    ReductionPass& pass = arguments.pass;
    pass = pass_over(reduction_, reduction_.length, reduction_.segment_length, kRunsPerLane * run_width(plan));
    const uint64_t threads = pass.segments * (down ? divide_up(pass.lines, run_width(plan)) : pass.lines * pass.lanes);
    const Access output = give_output(pass);
    const std::string kernel = format_text("reduce_{}<Expression, {}>", down ? "down" : "along", reducer_);
    const uint64_t most = threads_per_launch(divide_up(pass.lines * pass.length + 1, threads));
    for (; pass.first_thread < threads; pass.first_thread += most) {
      launch(work_, plan, kernel, std::min(most, threads - pass.first_thread), arguments, output);
    }
    return pass;
  }

  // Memory size does not limit a pass's time: broadcasting a column against a row gives far more values than either
  // has.
  [[nodiscard]] uint64_t threads_per_launch(uint64_t values_per_thread) const {
    const cuda::Gpu& gpu = cuda::gpu_of(work_);
    const uint64_t block_steps = values_per_thread * kExpressionThreads * (reduction_.plan.steps.size() + 1);
    return divide_up(gpu.cycles_per_launch() * kStepsPerCycle, block_steps) * gpu.info().processors *
           kExpressionThreads;
  }

  ReductionPass merge_states(const ReductionPass& earlier) {
    kernels::MergeArguments arguments{pass_over(reduction_, earlier.segments, kSegmentOfStates, 1), earlier.output};
    ReductionPass& pass = arguments.pass;
    const Access output = give_output(pass);
    cuda::launch(work_, {output}, {"expressions/reduction.cu", format_text("merge_states<{}>", reducer_)},
                 covering(pass.lines * pass.segments * pass.lanes), arguments);
    return pass;
  }

  Access give_output(ReductionPass& pass) {
    const Access output = pass.segments == 1
                              ? reduction_.result.overwrite()
                              : work_.temporary(pass.lines * pass.segments * state_bytes_).whole(Access::kOverwrite);
    pass.output = output.allocation->address() + output.range.begin;
    return output;
  }

  Work& work_;
  const Reduction& reduction_;
  size_t state_bytes_;
  std::string reducer_;
};

class CudaEngine final : public Engine {
 public:
  void assign(Work& work, const View& target, Plan plan) const override {
    kernels::AssignArguments<kernels::kMaxInputs> arguments;
    arguments.domain = plan.bind(arguments.inputs);
    arguments.target = bind(target, plan.rows, plan.columns);
    arguments.domain.is_dense = arguments.domain.is_dense && arguments.target.is_dense();
    launch(work, plan, "assign<Expression>", divide_up(target.count(), run_width(plan)), arguments, target.overwrite());
  }

  [[nodiscard]] bool fuse_softmax(Work& work, const View& target, const Plan& plan) const override {
    const uint64_t runs = divide_up(plan.columns, run_width(plan));
    const uint32_t lanes = cuda::lanes_for(runs, kRunsPerLane);
    const uint64_t runs_per_lane = std::max(std::bit_ceil(divide_up(runs, lanes)), kRunsPerLane);
    if (runs_per_lane > kernels::kMaxSoftmaxRuns) {
      return false;
    }
    kernels::SoftmaxArguments<kernels::kMaxInputs> arguments;
    arguments.domain = plan.bind(arguments.inputs);
    arguments.rows = plan.rows;
    arguments.lanes = lanes;
    arguments.target = bind(target, plan.rows, plan.columns);
    launch(work, plan, format_text("softmax<Expression, {}, {}>", target.type().name(), runs_per_lane),
           plan.rows * lanes, arguments, target.overwrite());
    return true;
  }

  [[nodiscard]] uint64_t shortest_segment(bool is_down_columns) const override {
    return is_down_columns ? kBlockSegmentDown : kBlockSegmentAlong;
  }

  void reduce(Work& work, const Reduction& reduction) const override {
    with_reducer(reduction, [&]<class T>(T, auto state, const char* name) {
      Passes(work, reduction, sizeof state, format_text("{}<{}>", name, cuda::type_name<T>())).run();
    });
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

}  // namespace belay::expressions
