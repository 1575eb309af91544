#include "backends/cuda/launch.h"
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

class CudaEngine final : public Engine {
 public:
  void rescore(Work& work, const Rescoring& rescoring, Accesses accesses) const override {
    std::visit(
        [&](const auto& job) {
          cuda::launch(work, accesses, kernel_of(job), cuda::looping_over(job.rows * job.columns, kVectorThreads), job);
        },
        rescoring);
  }

  void rank(Work& work, const Ranking& ranking, Accesses accesses) const override {
    std::visit(
        [&](const auto& job) {
          cuda::launch(work, accesses, kernel_of(job),
                       {divide_up(job.rows * kernels::kWarpThreads, kVectorThreads), kVectorThreads}, job);
        },
        ranking);
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  return {kernel_of(kernels::Rescoring<float>{}), kernel_of(kernels::Rescoring<double>{}),
          kernel_of(kernels::Ranking<float>{}), kernel_of(kernels::Ranking<double>{})};
}

}  // namespace belay::vectors
