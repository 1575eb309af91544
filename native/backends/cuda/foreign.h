// Asks the driver about what another library has made, and refuses what Belay cannot use.
#pragma once

#include <cuda.h>

#include <cstddef>

#include "backends/cuda/gpu.h"

namespace belay::cuda {

CUstream checked_foreign_stream(Gpu& gpu, void* stream);
ForeignMemory checked_foreign_memory(Gpu& gpu, CUdeviceptr address, size_t bytes);

}  // namespace belay::cuda
