#include "cuda/queue.h"
#include "networks/engine.h"

namespace belay::networks {
namespace {

// Every block fetches the whole input. Beyond this much in all, copying it to the device first is quicker.
constexpr uint64_t kMaxInputBytesOverBus = 256 * kKiB;

cuda::KernelName step_kernel() { return {"summed_gate.cu", "step_summed_gate"}; }

class CudaEngine final : public Engine {
 public:
  Ticket step(Stream& stream, const Step& step) const override {
    cuda::CudaQueue& queue = cuda::CudaQueue::of(stream);
    const cuda::Kernel kernel = cuda::kernel_for(stream, step_kernel());
    const cuda::LaunchShape shape{divide_up(step.layout.neurons, kernels::kStepNeuronsPerBlock), kernels::kStepThreads};
    kernels::StepArguments arguments = step.arguments();

    const size_t input_bytes = step.layout.inputs * sizeof(float);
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
};

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() { return {step_kernel()}; }

}  // namespace belay::networks
