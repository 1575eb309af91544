#include <vector>

#include "core/thread_pool.h"
#include "families/solvers/engine.h"
#include "families/solvers/host/elimination.h"
#include "families/solvers/host/reflections.h"
#include "families/solvers/host/spectra.h"

namespace belay::solvers {
namespace {

host::Dense dense(const View& view) {
  return {view.data<double>(), view.rows(), view.columns(), view.row_stride(), view.column_stride()};
}

template <class T>
void solve_parts(ThreadPool& threads, const kernels::SmallSystems<T>& systems, uint64_t parts) {
  constexpr uint64_t kCostPerTask = uint64_t{1} << 18;
  threads.for_each_piece(parts, divide_up(kCostPerTask, cost_of_part(systems)), [&](size_t first, size_t count) {
    std::vector<double> numbers(systems.numbers_needed());
    std::vector<uint64_t> words(systems.words_needed());
    for (size_t part = first; part < first + count; ++part) {
      const kernels::SmallSystem<T> system(systems, part, {}, numbers.data(), words.data());
      system.solve();
      system.store();
    }
  });
}

void add_loop(Work& work, std::function<void(ThreadPool&)> loop) { work.add({}, commands::HostLoop{std::move(loop)}); }

class CpuEngine final : public Engine {
 public:
  void solve_small(Work& work, const AnySmallSystems& systems, uint64_t parts, Accesses accesses) const override {
    work.add(accesses, commands::HostLoop{[=](ThreadPool& threads) {
               std::visit([&](const auto& own) { solve_parts(threads, own, parts); }, systems);
             }});
  }

  [[nodiscard]] uint64_t max_elements() const override { return UINT64_MAX; }

  void factor_lu(Work& work, const Lu& lu, const View& status) const override {
    add_loop(work, [a = dense(lu.factors), pivots = lu.pivots.data<int32_t>(), result = status.data<int32_t>()](
                       ThreadPool& threads) { *result = host::factor_lu(threads, a, pivots); });
  }

  void solve_lu(Work& work, const Lu& lu, Transpose transpose, const View& sides) const override {
    add_loop(work, [solve = transpose == Transpose::kYes ? host::solve_transposed_lu : host::solve_lu,
                    a = dense(lu.factors), pivots = lu.pivots.data<int32_t>(),
                    b = dense(sides)](ThreadPool& threads) { solve(threads, a, pivots, b); });
  }

  void factor_cholesky(Work& work, const View& matrix, const View& status) const override {
    add_loop(work, [a = dense(matrix), result = status.data<int32_t>()](ThreadPool& threads) {
      *result = host::factor_cholesky(threads, a);
    });
  }

  void solve_cholesky(Work& work, const View& factor, const View& sides) const override {
    add_loop(work, [a = dense(factor), b = dense(sides)](ThreadPool& threads) { host::solve_cholesky(threads, a, b); });
  }

  Qr factor_qr(Work& work, const View& matrix) const override {
    const uint64_t order = matrix.columns();
    Qr qr{matrix, column_major(work, order, order), column_major(work, order, order)};
    add_loop(work, [a = dense(matrix), t = dense(qr.coefficients), r = dense(qr.r)](ThreadPool& threads) {
      host::factor_qr(threads, a, t, r);
    });
    return qr;
  }

  void multiply_by_q(Work& work, const Qr& qr, Transpose transpose, const View& target) const override {
    const host::Dense t = dense(transpose == Transpose::kYes ? qr.coefficients.transposed() : qr.coefficients);
    add_loop(work, [v = dense(qr.reflectors), t, c = dense(target)](ThreadPool& threads) {
      host::reflect(threads, v, t, c);
    });
  }

  void find_eigensystem(Work& work, const View& matrix, const View& values, const View& status) const override {
    add_loop(work, [a = dense(matrix), w = values.data<double>(), result = status.data<int32_t>()](
                       ThreadPool& threads) { *result = host::find_eigensystem(threads, a, w) ? 0 : 1; });
  }

  void find_svd(Work& work, const View& matrix, const SquareSvd& svd, const View& status) const override {
    add_loop(work, [a = dense(matrix), u = dense(svd.u), s = svd.values.data<double>(), v = dense(svd.vt).transposed(),
                    result = status.data<int32_t>()](ThreadPool& threads) {
      *result = host::find_svd(threads, a, u, s, v) ? 0 : 1;
    });
  }
};

}  // namespace

const Engine& Engine::on_cpu() { return immortal<CpuEngine>(); }

}  // namespace belay::solvers
