#pragma once

#include <stdexcept>

namespace belay::fake {

// A call that cannot be carried out. It is refused, and noted as a problem.
class Misuse : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void require(bool condition, const char* problem) {
  if (!condition) {
    throw Misuse(problem);
  }
}

}  // namespace belay::fake
