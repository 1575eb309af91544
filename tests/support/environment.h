#pragma once

#include <cstdlib>
#include <string>

namespace belay::test {

// "" if the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no test changes the environment
  return value == nullptr ? "" : value;
}

// Whether the GPU is the fake driver's, on which work of a GPU's size would take hours.
inline bool is_gpu_simulated() { return !environment("BELAY_FAKE_CARD").empty(); }

}  // namespace belay::test
