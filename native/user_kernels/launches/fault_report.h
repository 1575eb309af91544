#pragma once

#include <span>
#include <string>

#include "user_kernels/checks/checks.h"
#include "user_kernels/images/image.h"
#include "user_kernels/launches/arguments.h"

namespace belay::launches {

// Such as "scale, line 3, thread (4,0,0) of block (0,0,0): read of v[4], but v has 4 elements", and on a line of its
// own the source. `labels` are those of the regions that the fault was decoded with.
std::string report(const checks::Fault& fault, const images::Image& image, size_t kernel,
                   std::span<const RegionLabel> labels);

}  // namespace belay::launches
