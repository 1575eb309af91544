#include <algorithm>
#include <bit>

#include "backends/cuda/launch.h"
#include "backends/tasks.h"
#include "families/sparse/engine.h"
#include "kernels/common/values.h"
#include "kernels/sparse/tasks.h"

namespace belay::sparse {
namespace {

using kernels::kSparseThreads;

// Of a row. Narrower tiles would read the entries more often, and wider ones keep less in the cache.
constexpr uint32_t kTileBytes = 256;

// Fewer runs leave a card idle, and then a thread for each is done sooner than a warp for 32.
constexpr uint32_t kMinNarrowRuns = 16 * kKiB;

// A dot product's lanes make about two accesses each. But there are enough to fetch this much of a row at once, and not
// so many that adding up their sums takes long.
constexpr uint64_t kMinFetchBytes = 64;
constexpr uint32_t kMaxDotLanes = 16;

template <class T>
cuda::KernelName kernel_of(const char* name, uint32_t width) {
  return {"sparse/products.cu", format_text("{}<{}, {}>", name, cuda::type_name<T>(), width)};
}

// The most elements that one access may take from the rows of two matrices.
template <class T>
uint32_t access_width(uint64_t columns, const T* first, uint64_t first_stride, const T* second,
                      uint64_t second_stride) {
  const uint64_t bytes = std::bit_cast<uintptr_t>(first) | std::bit_cast<uintptr_t>(second) |
                         (columns | first_stride | second_stride) * sizeof(T) | kernels::kWidestAccessBytes;
  return (1U << std::countr_zero(bytes)) / uint32_t{sizeof(T)};
}

template <class T>
void launch_sums(Work& work, const kernels::RunSums<T>& job, Accesses accesses) {
  const uint32_t width = access_width(job.width, job.right, job.right_stride, job.product, job.product_stride);
  if (job.width == width && job.runs.count >= kMinNarrowRuns) {
    cuda::launch(work, accesses, kernel_of<T>("sum_narrow_runs", width),
                 {divide_up(job.runs.count, kSparseThreads), kSparseThreads}, job);
    return;
  }
  const uint32_t lanes = std::min(job.width, kTileBytes / uint32_t{sizeof(T)}) / width;
  const uint32_t runs_per_block = kSparseThreads / lanes;
  const auto blocks_per_tile = static_cast<uint32_t>(divide_up(job.runs.count, runs_per_block));
  cuda::launch(work, accesses, kernel_of<T>("sum_wide_runs", width),
               {blocks_per_tile * divide_up(job.width / width, lanes), runs_per_block * lanes},
               kernels::WideRunSums<T>{job, lanes, blocks_per_tile});
}

template <class T>
void launch_dots(Work& work, kernels::SampledDots<T> job) {
  const uint32_t width = access_width(job.depth, job.left, job.left_stride, job.right, job.right_stride);
  const uint32_t fewest = cuda::lanes_for(std::min<uint64_t>(job.depth, kMinFetchBytes / sizeof(T)), width);
  job.lanes = std::clamp(cuda::lanes_for(job.depth / width, 2), fewest, kMaxDotLanes);
  const uint64_t threads = divide_up(job.count, kernels::kSampledEntries) * job.lanes;
  cuda::launch(work, {}, kernel_of<T>("sample_dots", width), {divide_up(threads, kSparseThreads), kSparseThreads}, job);
}

class CudaEngine final : public Engine {
 public:
  void sum_runs(Work& work, const RunSums& sums, Accesses accesses) const override {
    std::visit([&](const auto& job) { launch_sums(work, job, accesses); }, sums);
  }

  void sample_dots(Work& work, const SampledDots& dots) const override {
    std::visit([&](const auto& job) { launch_dots(work, job); }, dots);
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  return {kernel_of<float>("sum_narrow_runs", 4),
          kernel_of<double>("sum_narrow_runs", 1),
          kernel_of<float>("sum_wide_runs", 1),
          kernel_of<double>("sum_wide_runs", 2),
          kernel_of<float>("sample_dots", 4),
          kernel_of<double>("sample_dots", 1),
          tasks::kernel_of<kernels::PlaceTriples>(),
          tasks::kernel_of<kernels::FlagFirsts>(),
          tasks::kernel_of<kernels::SplitPlaces>(),
          tasks::kernel_of<kernels::FindRowStarts>(),
          tasks::kernel_of<kernels::CountLongRows>(),
          tasks::kernel_of<kernels::CutRows>(),
          tasks::kernel_of<kernels::Reorder<uint32_t>>(),
          tasks::kernel_of<kernels::SpreadEntries<uint64_t>>()};
}

}  // namespace belay::sparse
