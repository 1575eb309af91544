// The kernels of kernels.cu, compiled by NVRTC so that the build needs no nvcc.
#pragma once

#include <array>
#include <vector>

#include "support/cuda.h"

namespace baselines {

class Kernels {
 public:
  // Compiles for the current device.
  Kernels();

  cudaKernel_t find(const char* name) const;

 private:
  std::vector<char> cubin_;  // Outlives the library, which loads its code lazily.
  Owned<cudaLibrary_t, cudaLibraryUnload> library_;
};

// The arguments must have the sizes of the kernel's parameters.
template <class... Arguments>
void launch(const Stream& stream, cudaKernel_t kernel, unsigned blocks, unsigned threads, Arguments... arguments) {
  std::array<void*, sizeof...(Arguments)> pointers = {static_cast<void*>(&arguments)...};
  check(cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), pointers.data(), 0, stream.get()), "cudaLaunchKernel");
}

}  // namespace baselines
