#pragma once

#include <cstdlib>
#include <string>

namespace belay::test {

// "" if the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no test changes the environment
  return value == nullptr ? "" : value;
}

}  // namespace belay::test
