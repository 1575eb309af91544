#include <algorithm>
#include <bit>

#include "backends/cuda/queue.h"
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

cuda::Kernel kernel_for(Stream& stream, const Plan& plan, std::string_view kernel) {
  return cuda::kernel_for(stream, name_for(plan, kernel), [&] { return program_for(plan, std::string(kernel)); });
}

cuda::LaunchShape covering(uint64_t threads) { return {divide_up(threads, kExpressionThreads), kExpressionThreads}; }

// `step` is how many items a lane takes at a time.
ReductionPass pass_over(const Reduction& reduction, uint64_t length, uint64_t segment_length, uint64_t step) {
  const uint64_t lanes = std::bit_ceil(std::min<uint64_t>(divide_up(length, step), kernels::kWarpThreads));
  return {.lines = reduction.lines,
          .length = length,
          .segment_length = segment_length,
          .segments = std::max<uint64_t>(divide_up(length, segment_length), 1),
          .lanes = static_cast<uint32_t>(lanes),
          .values = reduction.length,
          .output = nullptr};
}

// The passes of one reduction. Each stores states in a temporary for the next, and the last stores the result.
class Passes {
 public:
  Passes(Stream& stream, const Reduction& reduction, size_t state_bytes, std::string reducer)
      : stream_(stream), reduction_(reduction), state_bytes_(state_bytes), reducer_(std::move(reducer)) {}

  void run() {
    ReductionPass pass = reduce_values();
    while (pass.segments > 1) {
      pass = merge_states(pass.segments);
    }
  }

 private:
  ReductionPass reduce_values() {
    const Plan& plan = reduction_.plan;
    const bool down = reduction_.is_down_columns;
    const cuda::Kernel kernel =
        kernel_for(stream_, plan, format_text("reduce_{}<Expression, {}>", down ? "down" : "along", reducer_));
    kernels::ReduceArguments<kernels::kMaxInputs> arguments;
    arguments.domain = plan.bind(arguments.inputs);
    ReductionPass& pass = arguments.pass;
    pass = pass_over(reduction_, reduction_.length, down ? kBlockSegmentDown : kBlockSegmentAlong, run_width(plan));
    const uint64_t threads = pass.segments * (down ? divide_up(pass.lines, run_width(plan)) : pass.lines * pass.lanes);
    stream_.submit(plan.accesses(give_output(pass)),
                   [&](Queue&) { cuda::CudaQueue::of(stream_).launch(kernel, covering(threads), arguments); });
    return pass;
  }

  ReductionPass merge_states(uint64_t count) {
    const cuda::Kernel kernel =
        cuda::kernel_for(stream_, {"expressions/reduction.cu", format_text("merge_states<{}>", reducer_)});
    const std::shared_ptr<Allocation> earlier = std::move(states_);
    kernels::MergeArguments arguments{pass_over(reduction_, count, kSegmentOfStates, 1), earlier->address()};
    ReductionPass& pass = arguments.pass;
    stream_.submit({earlier->whole(Access::kRead), give_output(pass)}, [&](Queue&) {
      cuda::CudaQueue::of(stream_).launch(kernel, covering(pass.lines * pass.segments * pass.lanes), arguments);
    });
    return pass;
  }

  Access give_output(ReductionPass& pass) {
    if (pass.segments == 1) {
      pass.output = reduction_.result.data();
      return reduction_.result.overwrite();
    }
    states_ = Allocation::on_device(stream_, pass.lines * pass.segments * state_bytes_, Purpose::kTemporary);
    pass.output = states_->address();
    return states_->whole(Access::kOverwrite);
  }

  Stream& stream_;
  const Reduction& reduction_;
  size_t state_bytes_;
  std::string reducer_;
  std::shared_ptr<Allocation> states_;
};

class CudaEngine final : public Engine {
 public:
  void assign(Stream& stream, const View& target, const Plan& plan) const override {
    const cuda::Kernel kernel = kernel_for(stream, plan, "assign<Expression>");
    kernels::AssignArguments<kernels::kMaxInputs> arguments;
    arguments.domain = plan.bind(arguments.inputs);
    arguments.target = bind(target, plan.rows, plan.columns);
    arguments.domain.is_dense = arguments.domain.is_dense && arguments.target.is_dense();
    stream.submit(plan.accesses(target.overwrite()), [&](Queue&) {
      cuda::CudaQueue::of(stream).launch(kernel, covering(divide_up(target.count(), run_width(plan))), arguments);
    });
  }

  void reduce(Stream& stream, const Reduction& reduction) const override {
    const ElementType type = reduction.plan.type();
    with_floating(type, [&]<class T>(T) {
      with_reducer<T>(reduction.kind, [&](auto state, const char* name) {
        Passes(stream, reduction, sizeof state, format_text("{}<{}>", name, type.name())).run();
      });
    });
  }
};

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

}  // namespace belay::expressions
