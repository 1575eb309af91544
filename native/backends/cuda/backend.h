// The CUDA back end, as the layers that never see CUDA's types know it.
#pragma once

#include <memory>
#include <vector>

#include "core/backend.h"

namespace belay::cuda {

// By ordinal, and fixed at the first call. If no GPU is found, one unusable entry that says why.
const std::vector<DeviceInfo>& devices();

// `device` is a usable one of those.
std::unique_ptr<Backend> make_backend(const DeviceInfo& device);

}  // namespace belay::cuda
