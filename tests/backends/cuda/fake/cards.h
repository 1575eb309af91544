#pragma once

#include <cuda.h>

#include <cstdint>
#include <optional>
#include <string>

namespace belay::fake {

inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = kKiB * kKiB;

struct Card {
  std::string name = "Fake GPU";
  int architecture = 90;
  int multiprocessors = 132;
  uint64_t memory_bytes = 4096 * kMiB;
  CUcomputemode mode = CU_COMPUTEMODE_DEFAULT;
  int driver_version = 13000;

  uint64_t shared_bytes = 227 * kKiB;  // of a block that opts in
  uint64_t resident_threads = 2048;    // of a multiprocessor
  uint64_t resident_blocks = 32;

  int clock_kilohertz = 1'500'000;
  bool has_watchdog = false;
};

// The one that BELAY_FAKE_CARD names, for a suite that knows nothing of the fake. See control.h.
const std::optional<Card>& simulated_card();

}  // namespace belay::fake
