#include "backends/cuda/launch.h"
#include "backends/tasks.h"
#include "families/vectors/engine.h"
#include "kernels/common/values.h"

namespace belay::vectors {
namespace {

using kernels::kVectorThreads;
using kernels::kWidestAccessBytes;

constexpr uint64_t kScoresPerThread = 4;
constexpr uint64_t kPiecesPerLane = 4;

// A warp takes a right row by itself, so longer ones are better left to a product.
constexpr uint64_t kMaxDirectDepth = 16 * kKiB;

// The same goes for a left row's scores.
constexpr uint64_t kMaxFusedColumns = 8 * kKiB;
constexpr uint64_t kFusedScoresPerLane = 32;

cuda::KernelName kernel_of(const char* name, ElementType type, uint64_t count) {
  return {"vectors/vectors.cu", format_text("{}<{}, {}>", name, type.name(), count)};
}

cuda::KernelName picking_kernel(ElementType type) {
  return {"vectors/vectors.cu", format_text("pick_scores<{}>", type.name())};
}

bool lies_in_whole_pieces(const View& rows) {
  const size_t bytes = rows.type().bytes();
  const auto address = reinterpret_cast<uintptr_t>(rows.data());
  return rows.has_contiguous_rows() &&
         (address | rows.row_stride() * bytes | rows.columns() * bytes) % kWidestAccessBytes == 0;
}

class CudaEngine final : public Engine {
 public:
  [[nodiscard]] bool scores_directly(const View& left, const View& right) const override {
    return !left.empty() && left.rows() <= kernels::kFewQueries && left.columns() <= kMaxDirectDepth &&
           lies_in_whole_pieces(left) && lies_in_whole_pieces(right);
  }

  void score(Work& work, const Scoring& scoring, bool directly, Accesses accesses) const override {
    const auto run = [&]<class T>(const kernels::Scoring<T>& job) {
      if (!directly) {
        cuda::launch(work, accesses, kernel_of("rescore", ElementType::of<T>(), kScoresPerThread),
                     {divide_up(job.rows * job.columns, kScoresPerThread * kVectorThreads), kVectorThreads}, job);
        return;
      }
      const uint32_t lanes = cuda::lanes_for(job.depth * sizeof(T), kPiecesPerLane * kWidestAccessBytes);
      cuda::launch(work, accesses, kernel_of("score_few", ElementType::of<T>(), job.rows),
                   {divide_up(job.columns * lanes, kVectorThreads), kVectorThreads},
                   kernels::FewQueries<T>{job, lanes});
    };
    std::visit(run, scoring);
  }

  [[nodiscard]] bool fuse_selection(Work& work, const Scoring& scoring, const kernels::Sorting& sorting,
                                    Accesses accesses) const override {
    if (sorting.kept > 1 || sorting.length > kMaxFusedColumns) {
      return false;
    }
    const kernels::Picking picking{sorting, sorting.length, 1, cuda::lanes_for(sorting.length, kFusedScoresPerLane)};
    const auto run = [&]<class T>(const kernels::Scoring<T>& job) {
      cuda::launch(work, accesses, picking_kernel(ElementType::of<T>()),
                   {divide_up(job.rows * picking.lanes, kernels::kPickThreads), kernels::kPickThreads},
                   kernels::BestOfDots<T>{job, picking});
    };
    std::visit(run, scoring);
    return true;
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  return {kernel_of("rescore", ElementType(BELAY_F64), kScoresPerThread),
          kernel_of("rescore", ElementType(BELAY_BF16), kScoresPerThread),
          kernel_of("score_few", ElementType(BELAY_F64), 1),
          kernel_of("score_few", ElementType(BELAY_F16), kernels::kFewQueries),
          picking_kernel(ElementType(BELAY_F32)),
          tasks::kernel_of<kernels::ListBest<double>>(),
          tasks::kernel_of<kernels::NameBest<float>>()};
}

}  // namespace belay::vectors
