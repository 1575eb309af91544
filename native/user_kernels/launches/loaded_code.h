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

// One cubin of an image on a GPU, with its own copy of the variables. No launch of it may be queued when it goes.
class LoadedCode : Immovable {
 public:
  LoadedCode(cuda::Gpu& gpu, const images::Image& image, const images::Cubin& cubin);

  // In the image's order.
  [[nodiscard]] const LoadedKernel& kernel(size_t index) const { return kernels_[index]; }

  [[nodiscard]] std::byte* address_of(const images::VariableInfo& variable) const;

  // How many such blocks the GPU can run at once.
  [[nodiscard]] uint64_t resident_blocks(size_t kernel, uint64_t threads, uint64_t shared_bytes) const;

 private:
  LoadedKernel find(const images::KernelInfo& info);

  cuda::Gpu& gpu_;
  cuda::LoadedModule module_;
  std::vector<LoadedKernel> kernels_;
};

}  // namespace belay::launches
