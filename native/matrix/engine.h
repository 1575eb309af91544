// What a back end does for matrices. Everything that reaches it has been validated, is not empty, and has a target
// whose rows are contiguous and that overlaps no input.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/context.h"
#include "core/view.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::matrix {

// target = alpha (left x right) + beta target
struct Product {
  View target;
  View left;
  View right;
  double alpha;
  double beta;

  [[nodiscard]] std::array<Access, 3> accesses() const {
    return {left.read(), right.read(), beta == 0 ? target.overwrite() : target.update()};
  }
};

// The distance between a view's contiguous lines, as BLAS wants it: never less than their length.
inline int64_t leading_stride(const View& view) {
  return static_cast<int64_t>(view.has_contiguous_rows() ? std::max({view.row_stride(), view.columns(), uint64_t{1}})
                                                         : std::max({view.column_stride(), view.rows(), uint64_t{1}}));
}

class Engine : Immovable {
 public:
  virtual ~Engine() = default;

  // For views that are not both contiguous.
  virtual void copy(Stream& stream, const View& target, const View& source) const = 0;

  // The inner extent may be 0.
  virtual void multiply(Stream& stream, const Product& product) const = 0;
};

const Engine& cpu_engine();
const Engine& cuda_engine();

inline const Engine& engine_for(const Stream& stream) {
  return stream.context().is_host() ? cpu_engine() : cuda_engine();
}

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::matrix
