// What a back end does for sparse products. Everything that reaches it is valid, and has a target that is not empty and
// overlaps no input.
#pragma once

#include <variant>
#include <vector>

#include "backends/engine.h"
#include "kernels/sparse/products.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::sparse {

using RunSums = std::variant<kernels::RunSums<float>, kernels::RunSums<double>>;
using SampledDots = std::variant<kernels::SampledDots<float>, kernels::SampledDots<double>>;

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  virtual void sum_runs(Work& work, const RunSums& sums, Accesses accesses) const = 0;

  // The engine sets the lanes. The caller has declared the accesses.
  virtual void sample_dots(Work& work, const SampledDots& dots) const = 0;
};

// Each kernel that the family may ask for, with a few of the element types and widths.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::sparse
