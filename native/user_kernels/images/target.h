#pragma once

namespace belay::images {

// What an image is built for. For a GPU: {gpu.architecture(), gpu.nvrtc().major}.
struct Target {
  int architecture = 0;  // 90 is sm_90; 0 if nothing will be run, and then code for any architecture is taken
  int toolkit = 0;       // 12 or 13; 0 for the newest that is installed
};

// Stands in for an architecture of 0 where the code does not ask for another.
inline constexpr int kDefaultArchitecture = 90;

}  // namespace belay::images
