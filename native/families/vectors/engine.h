// What a back end does for rows as vectors, after their dot products. Everything that reaches it is valid and not
// empty.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "backends/engine.h"
#include "kernels/vectors/vectors.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::vectors {

using Rescoring = std::variant<kernels::Rescoring<float>, kernels::Rescoring<double>>;
using Ranking = std::variant<kernels::Ranking<float>, kernels::Ranking<double>>;

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  virtual void rescore(Work& work, const Rescoring& rescoring, Accesses accesses) const = 0;
  virtual void rank(Work& work, const Ranking& ranking, Accesses accesses) const = 0;
};

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::vectors
