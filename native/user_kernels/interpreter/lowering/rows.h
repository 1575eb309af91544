// Gives each of a function's registers a row of its frame.
//
// Compilers write a new register for nearly every value, and a row has 256 bytes. So one that lives only between two
// labels gives its row back after its last use, which keeps a frame in the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "user_kernels/interpreter/code.h"
#include "user_kernels/ptx/module.h"

namespace belay::interpreter {

class Rows {
 public:
  static constexpr Row kFrameAddress{Row::kFrame, 0};  // in the local space
  static constexpr Row kCarry{Row::kFrame, 1};

  explicit Rows(const ptx::Function& function);

  Row of_register(uint32_t variable);

  // For the present statement alone.
  Row temporary();

  void end_statement(uint32_t statement);

  [[nodiscard]] uint32_t count() const { return count_; }

 private:
  uint32_t take();

  std::vector<uint32_t> rows_;                  // by variable
  std::vector<bool> is_short_lived_;            // by variable
  std::vector<std::vector<uint32_t>> endings_;  // by statement, the variables whose last use it is
  std::vector<uint32_t> temporaries_;
  std::vector<uint32_t> free_;
  uint32_t count_ = 2;
};

}  // namespace belay::interpreter
