#pragma once

#include <cuda.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "backends/cuda/gpu.h"
#include "base/basics.h"
#include "user_kernels/images/image.h"

namespace belay::launches {

struct LoadedKernel {
  cuda::SharedKernel kernel;
  uint64_t max_threads;
  uint64_t static_shared_bytes;
};

// One cubin of an image on a GPU, with its own copy of the variables. Its launches must end before it is destroyed.
class LoadedCode : Immovable {
 public:
  LoadedCode(cuda::Gpu& gpu, const images::Image& image, const images::Cubin& cubin);

  // In the image's order.
  [[nodiscard]] const LoadedKernel& kernel(size_t index) const { return kernels_[index]; }

  // For a kernel that has a checks::ProvedForm.
  [[nodiscard]] const LoadedKernel& proved_kernel(size_t index) const { return proved_kernels_[index]; }

  [[nodiscard]] std::byte* address_of(const std::string& symbol, uint64_t least_bytes) const;

  // How many such blocks the GPU can run at once.
  [[nodiscard]] uint64_t resident_blocks(const LoadedKernel& kernel, const Grid& grid) const;

 private:
  LoadedKernel find(const std::string& name, const std::string& symbol);

  cuda::Gpu& gpu_;
  cuda::LoadedModule module_;
  std::vector<LoadedKernel> kernels_;
  std::vector<LoadedKernel> proved_kernels_;
};

}  // namespace belay::launches
