// What a back end does for rows as vectors, after their dot products. Everything that reaches it is valid and not
// empty.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "core/context.h"
#include "kernels/vectors/vectors.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::vectors {

using Rescoring = std::variant<kernels::Rescoring<float>, kernels::Rescoring<double>>;
using Ranking = std::variant<kernels::Ranking<float>, kernels::Ranking<double>>;

class Engine : Immovable {
 public:
  virtual ~Engine() = default;

  virtual void rescore(Stream& stream, const Rescoring& rescoring, std::span<const Access> accesses) const = 0;
  virtual void rank(Stream& stream, const Ranking& ranking, std::span<const Access> accesses) const = 0;
};

const Engine& cpu_engine();
const Engine& cuda_engine();

inline const Engine& engine_for(const Stream& stream) {
  return stream.context().is_host() ? cpu_engine() : cuda_engine();
}

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::vectors
