// What a back end does for networks. Everything that reaches it has been validated.
#pragma once

#include <array>
#include <vector>

#include "core/allocation.h"
#include "core/context.h"
#include "kernels/summed_gate.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::networks {

struct Step {
  const kernels::SummedGateLayout& layout;
  Allocation& network;
  Allocation& staging;  // the input, then room for the output

  [[nodiscard]] kernels::StepArguments arguments() const {
    return {layout, network.as<float>(), staging.as<float>(), staging.as<float>() + layout.inputs};
  }
  [[nodiscard]] std::array<Access, 2> accesses() const {
    return {network.whole(Access::kWrite), staging.whole(Access::kWrite)};
  }
};

class Engine : Immovable {
 public:
  virtual ~Engine() = default;

  // Returns the submission after which the output is there.
  virtual Ticket step(Stream& stream, const Step& step) const = 0;
};

const Engine& cpu_engine();
const Engine& cuda_engine();

inline const Engine& engine_for(const Stream& stream) {
  return stream.context().is_host() ? cpu_engine() : cuda_engine();
}

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::networks
