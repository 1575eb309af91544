#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "user_kernels/checks/checks.h"
#include "user_kernels/images/image.h"
#include "user_kernels/launches/arguments.h"

namespace belay::launches {

// What a report needs to know of a launch.
struct Launched {
  std::shared_ptr<const images::Image> image;
  size_t kernel;
  const checks::KernelPlan* plan;   // owned by the image; null if the module has no checks
  std::vector<RegionLabel> labels;  // of the regions that its fault is decoded with
  std::optional<std::chrono::nanoseconds> time_limit;
  bool lacks_cooperation;  // the kernel can sync its grid, but the launch is not cooperative
};

// Such as "scale, line 3, thread (4,0,0) of block (0,0,0): read of v[4], but v has 4 elements", followed by that line
// of the source.
std::string report(const checks::Fault& fault, const Launched& launched);

}  // namespace belay::launches
