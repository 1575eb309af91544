#include <algorithm>
#include <bit>

#include "backends/cuda/launch.h"
#include "backends/cuda/solver.h"
#include "base/text.h"
#include "families/solvers/engine.h"
#include "families/solvers/steps.h"

namespace belay::solvers {
namespace {

using Routines = cuda::Solver::Library;
using cusolver::Triangle;

cuda::KernelName small_kernel(ElementType type, bool is_symmetric, bool in_shared_memory) {
  return {"solvers/small_systems.cu",
          format_text("solve_small_systems<{}, {}, {}>", type.name(), is_symmetric, in_shared_memory)};
}

// A lane for each row of a tiny system. A multiprocessor holds only a few larger systems, so each needs several warps.
uint32_t team_threads(uint32_t order) {
  constexpr uint32_t kElementsPerThread = 32;
  return std::min(std::bit_ceil(std::max(order, order * order / kElementsPerThread)), kernels::kMaxTeamThreads);
}

template <class T>
void launch_small(Work& work, const kernels::SmallSystems<T>& systems, uint64_t parts, Accesses accesses) {
  constexpr uint32_t kMinBlockThreads = 64;
  cuda::Gpu& gpu = cuda::gpu_of(work);
  const uint32_t team = team_threads(systems.order);
  const uint32_t teams = std::max(kMinBlockThreads / team, 1U);
  const size_t block_bytes = sizeof(double) * teams * (systems.numbers_needed() + systems.words_needed());
  const bool in_shared_memory = block_bytes <= gpu.limits().shared_bytes;
  const cuda::SharedKernel kernel =
      cuda::kernel_for(work, small_kernel(ElementType::of<T>(), systems.is_symmetric, in_shared_memory));

  // A multiprocessor of the slowest cards does one multiplication and subtraction of f64 in a cycle.
  const uint64_t per_launch = divide_up(gpu.cycles_per_launch(), cost_of_part(systems)) * gpu.info().processors;
  uint64_t most_blocks = INT32_MAX;
  double* workspaces = nullptr;
  if (in_shared_memory) {
    cuda::allow_shared_bytes(gpu, *kernel, gpu.limits().shared_bytes);
  } else {
    most_blocks = std::min(parts, 2 * gpu.info().processors);
    workspaces = work.temporary(most_blocks * block_bytes).template as<double>();
  }
  work.add_steps(divide_up(parts, per_launch), accesses, [=](Work& step, uint64_t index) {
    const uint64_t first = index * per_launch;
    const uint64_t count = std::min(per_launch, parts - first);
    const kernels::SmallSystemArguments<T> arguments{systems, first, first + count, team, workspaces};
    cuda::launch(step, {}, kernel,
                 {std::min(divide_up(count, teams), most_blocks), teams * team, in_shared_memory ? block_bytes : 0},
                 std::as_bytes(std::span(&arguments, 1)));
  });
}

// A matrix as cuSOLVER takes it.
struct Argument {
  explicit Argument(const View& view)
      : data(view.data<double>()),
        rows(static_cast<int>(view.rows())),
        columns(static_cast<int>(view.columns())),
        stride(static_cast<int>(view.column_stride())) {}

  double* data;
  int rows;
  int columns;
  int stride;
};

cusolver::Operation operation_of(Transpose transpose) {
  return transpose == Transpose::kYes ? cusolver::Operation::kTransposed : cusolver::Operation::kPlain;
}

// One call of a routine. Later calls reuse its workspace.
class Routine {
 public:
  explicit Routine(Work& work) : work_(work), frame_(work) {
    work.prepare_queue([](Queue& queue) { cuda::CudaQueue::of(queue).solver(); });
  }

  template <class... Arguments>
  [[nodiscard]] int workspace_size(Arguments... arguments) const {
    return cuda::CudaQueue::of(work_.stream()).solver().workspace_size(arguments...);
  }

  [[nodiscard]] double* workspace(int size) const {
    return work_.temporary(sizeof(double) * static_cast<size_t>(std::max(size, 1))).as<double>();
  }

  // For the routines that set it only for a bad argument, which they also return.
  [[nodiscard]] int* unused_status() const { return work_.temporary(sizeof(int)).as<int>(); }

  template <class... Arguments>
  void run(Arguments... arguments) const {
    work_.add({}, commands::LibraryCall{[=](Queue& queue) { cuda::CudaQueue::of(queue).solver().run(arguments...); }});
  }

 private:
  Work& work_;
  Work::Frame frame_;
};

class CudaEngine final : public Engine {
 public:
  void solve_small(Work& work, const AnySmallSystems& systems, uint64_t parts, Accesses accesses) const override {
    std::visit([&](const auto& own) { launch_small(work, own, parts, accesses); }, systems);
  }

  [[nodiscard]] uint64_t max_elements() const override { return INT32_MAX; }

  void factor_lu(Work& work, const Lu& lu, const View& status) const override {
    const Argument a(lu.factors);
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::getrf_size, a.rows, a.columns, a.data, a.stride);
    routine.run(&Routines::getrf, a.rows, a.columns, a.data, a.stride, routine.workspace(size), lu.pivots.data<int>(),
                status.data<int>());
  }

  void solve_lu(Work& work, const Lu& lu, Transpose transpose, const View& sides) const override {
    const Argument a(lu.factors);
    const Argument b(sides);
    const Routine routine(work);
    routine.run(&Routines::getrs, operation_of(transpose), a.rows, b.columns, a.data, a.stride, lu.pivots.data<int>(),
                b.data, b.stride, routine.unused_status());
  }

  void factor_cholesky(Work& work, const View& matrix, const View& status) const override {
    const Argument a(matrix);
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::potrf_size, Triangle::kLower, a.rows, a.data, a.stride);
    routine.run(&Routines::potrf, Triangle::kLower, a.rows, a.data, a.stride, routine.workspace(size), size,
                status.data<int>());
  }

  void solve_cholesky(Work& work, const View& factor, const View& sides) const override {
    const Argument a(factor);
    const Argument b(sides);
    const Routine routine(work);
    routine.run(&Routines::potrs, Triangle::kLower, a.rows, b.columns, a.data, a.stride, b.data, b.stride,
                routine.unused_status());
  }

  Qr factor_qr(Work& work, const View& matrix) const override {
    Qr qr{matrix, column_major(work, matrix.columns(), 1), column_major(work, matrix.columns(), matrix.columns())};
    const Argument a(matrix);
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::geqrf_size, a.rows, a.columns, a.data, a.stride);
    routine.run(&Routines::geqrf, a.rows, a.columns, a.data, a.stride, qr.coefficients.data<double>(),
                routine.workspace(size), size, routine.unused_status());
    copy_upper_triangle(work, qr.r, matrix);
    return qr;
  }

  void multiply_by_q(Work& work, const Qr& qr, Transpose transpose, const View& target) const override {
    constexpr auto kLeft = cusolver::Side::kLeft;
    const Argument a(qr.reflectors);
    const Argument c(target);
    const double* const tau = qr.coefficients.data<double>();
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::ormqr_size, kLeft, operation_of(transpose), c.rows, c.columns,
                                            a.columns, a.data, a.stride, tau, c.data, c.stride);
    routine.run(&Routines::ormqr, kLeft, operation_of(transpose), c.rows, c.columns, a.columns, a.data, a.stride, tau,
                c.data, c.stride, routine.workspace(size), size, routine.unused_status());
  }

  void find_eigensystem(Work& work, const View& matrix, const View& values, const View& status) const override {
    constexpr auto kVectors = cusolver::EigenJob::kVectors;
    const Argument a(matrix);
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::syevd_size, kVectors, Triangle::kLower, a.rows, a.data, a.stride,
                                            values.data<double>());
    routine.run(&Routines::syevd, kVectors, Triangle::kLower, a.rows, a.data, a.stride, values.data<double>(),
                routine.workspace(size), size, status.data<int>());
  }

  void find_svd(Work& work, const View& matrix, const SquareSvd& svd, const View& status) const override {
    constexpr auto kAll = cusolver::SvdJob::kAll;
    const Argument a(matrix);
    const Argument u(svd.u);
    const Argument vt(svd.vt);
    const Routine routine(work);
    const int size = routine.workspace_size(&Routines::gesvd_size, a.rows, a.columns);
    routine.run(&Routines::gesvd, kAll, kAll, a.rows, a.columns, a.data, a.stride, svd.values.data<double>(), u.data,
                u.stride, vt.data, vt.stride, routine.workspace(size), size, routine.workspace(a.rows),
                status.data<int>());
  }
};

}  // namespace

const Engine& Engine::on_cuda() { return immortal<CudaEngine>(); }

std::vector<cuda::KernelName> cuda_kernels() {
  std::vector<cuda::KernelName> names = task_kernels();
  names.push_back(small_kernel(ElementType(BELAY_F32), true, true));
  names.push_back(small_kernel(ElementType(BELAY_F64), false, false));
  return names;
}

}  // namespace belay::solvers
