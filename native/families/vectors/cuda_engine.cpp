#include "backends/cuda/queue.h"
#include "families/vectors/engine.h"

namespace belay::vectors {
namespace {

using kernels::kVectorThreads;

template <class T>
cuda::KernelName kernel_of(const kernels::Rescoring<T>& /*job*/) {
  return {"vectors/vectors.cu", format_text("rescore<{}>", cuda::type_name<T>())};
}

template <class T>
cuda::KernelName kernel_of(const kernels::Ranking<T>& /*job*/) {
  return {"vectors/vectors.cu", format_text("rank<{}>", cuda::type_name<T>())};
}

template <class Job>
void launch(Stream& stream, const Job& job, cuda::LaunchShape shape, std::span<const Access> accesses) {
  const cuda::Kernel kernel = cuda::kernel_for(stream, kernel_of(job));
  stream.submit(accesses, [&](Queue&) { cuda::CudaQueue::of(stream).launch(kernel, shape, job); });
}

class CudaEngine final : public Engine {
 public:
  void rescore(Stream& stream, const Rescoring& rescoring, std::span<const Access> accesses) const override {
    std::visit(
        [&](const auto& job) {
          launch(stream, job, cuda::looping_over(job.rows * job.columns, kVectorThreads), accesses);
        },
        rescoring);
  }

  void rank(Stream& stream, const Ranking& ranking, std::span<const Access> accesses) const override {
    std::visit(
        [&](const auto& job) {
          launch(stream, job, {divide_up(job.rows * kernels::kWarpThreads, kVectorThreads), kVectorThreads}, accesses);
        },
        ranking);
  }
};

}  // namespace

const Engine& cuda_engine() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  return {kernel_of(kernels::Rescoring<float>{}), kernel_of(kernels::Rescoring<double>{}),
          kernel_of(kernels::Ranking<float>{}), kernel_of(kernels::Ranking<double>{})};
}

}  // namespace belay::vectors
