// What a back end does for matrices. Everything that reaches it has been validated, and has a target that is not empty
// and overlaps no input.
#pragma once

#include <algorithm>
#include <array>
#include <boost/mp11/algorithm.hpp>
#include <span>
#include <variant>
#include <vector>

#include "backends/engine.h"
#include "core/view.h"
#include "families/matrices/batch.h"
#include "kernels/matrices/generators.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::matrices {

// target = alpha (left x right) + beta target, item by item. The target's items have contiguous rows. It has
// the operands' type, or the one that they are computed in.
struct Product {
  Batch target;
  Batch left;
  Batch right;
  uint64_t depth;  // how much of the inner extent counts: all of it, or 0
  double alpha;
  double beta;

  // An item's result may not then depend on how many there are, even if that is one.
  bool is_batched;
  bool may_use_tf32;

  [[nodiscard]] std::array<Access, 3> accesses() const {
    return {left.stack().read(), right.stack().read(),
            beta == 0 ? target.stack().overwrite() : target.stack().update()};
  }
};

// The distance between a view's contiguous lines, as BLAS wants it: never less than their length.
inline int64_t leading_stride(const View& view) {
  return static_cast<int64_t>(view.has_contiguous_rows() ? std::max({view.row_stride(), view.columns(), uint64_t{1}})
                                                         : std::max({view.column_stride(), view.rows(), uint64_t{1}}));
}

template <template <class> class Kind>
using OfEachWidth = boost::mp11::mp_transform<Kind, std::variant<uint8_t, uint16_t, uint32_t, uint64_t>>;

template <template <class> class Kind>
using OfEachFloat = boost::mp11::mp_transform<Kind, std::variant<float, double, kernels::f16, kernels::bf16>>;

using Generator =
    boost::mp11::mp_append<OfEachWidth<kernels::Constant>, OfEachFloat<kernels::Uniform>, OfEachFloat<kernels::Normal>,
                           OfEachWidth<kernels::UniformIntegers>, OfEachWidth<kernels::Progression>,
                           OfEachFloat<kernels::Progression>, OfEachWidth<kernels::GatheredRows>>;

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  // For views that are not both contiguous. The target's rows are.
  virtual void copy(Work& work, const View& target, const View& source) const = 0;

  // `accesses` are the target's and the generator's.
  virtual void generate(Work& work, const View& target, const Generator& generator, Accesses accesses) const = 0;

  // Any engine takes a product of f32 or f64 whose extents and strides are small.
  [[nodiscard]] virtual bool takes_whole(const Work& work, const Product& product) const = 0;
  virtual void multiply(Work& work, const Product& product) const = 0;
};

// Each kernel that the CUDA engine may ask for, with some of the element types.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::matrices
