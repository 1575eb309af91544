// What a back end does for the solvers. It solves small systems completely. For the rest it supplies LAPACK's routines,
// on temporaries of f64 that are column-major and not empty.
#pragma once

#include <variant>
#include <vector>

#include "backends/engine.h"
#include "core/view.h"
#include "kernels/solvers/small_systems.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::solvers {

using AnySmallSystems = std::variant<kernels::SmallSystems<float>, kernels::SmallSystems<double>>;

// About the multiplications for one part of an item.
template <class T>
uint64_t cost_of_part(const kernels::SmallSystems<T>& systems) {
  constexpr uint64_t kOtherPasses = 16;
  return uint64_t{systems.order} * systems.order * (systems.order / 3 + systems.part_width + kOtherPasses);
}

inline View column_major(Work& work, uint64_t rows, uint64_t columns) {
  // NOLINTNEXTLINE(readability-suspicious-call-argument): it is then transposed
  return View::temporary(work, ElementType(BELAY_F64), columns, rows).transposed();
}

enum class Transpose : uint8_t { kNo, kYes };

// In place: P A = L U, where L has ones on its diagonal.
struct Lu {
  View factors;
  View pivots;  // i32: the row, counted from 1, that each was exchanged with in its turn
};

// A = Q R, where A is not wide and Q is square.
struct Qr {
  View reflectors;  // these two hold Q, in the back end's own form
  View coefficients;
  View r;  // square, with zeros below its diagonal
};

// A = U diag(values) Vt, all square.
struct SquareSvd {
  View u;
  View values;  // a row
  View vt;
};

// A `status` is one i32, which gets 0 for success. After a bad pivot it gets that one's column, counted from 1.
class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  virtual void solve_small(Work& work, const AnySmallSystems& systems, uint64_t parts, Accesses accesses) const = 0;

  // Of a matrix that the routines below take.
  [[nodiscard]] virtual uint64_t max_elements() const = 0;

  virtual void factor_lu(Work& work, const Lu& lu, const View& status) const = 0;
  virtual void solve_lu(Work& work, const Lu& lu, Transpose transpose, const View& sides) const = 0;

  // The factor is the lower triangle.
  virtual void factor_cholesky(Work& work, const View& matrix, const View& status) const = 0;
  virtual void solve_cholesky(Work& work, const View& factor, const View& sides) const = 0;

  // The matrix becomes the reflectors.
  virtual Qr factor_qr(Work& work, const View& matrix) const = 0;
  virtual void multiply_by_q(Work& work, const Qr& qr, Transpose transpose, const View& target) const = 0;

  // These two assume that the largest element is about 1. The values come in any order. The first leaves the vectors in
  // place of the matrix.
  virtual void find_eigensystem(Work& work, const View& matrix, const View& values, const View& status) const = 0;
  virtual void find_svd(Work& work, const View& matrix, const SquareSvd& svd, const View& status) const = 0;
};

// Each kernel that the family may ask for, with a few of its template arguments.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::solvers
