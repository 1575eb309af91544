#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "families/expressions/loops.h"
#include "families/expressions/plan.h"

namespace belay::expressions {

// Runs a plan on the CPU, one step at a time over a tile of elements. A tile's values stay in the L1 cache between
// steps, so each matrix is read once, and the cost of interpreting is shared by the whole tile. One per thread.
class Interpreter {
 public:
  static constexpr size_t kTile = 1024;

  explicit Interpreter(const Plan& plan);

  // Computes up to kTile consecutive elements of the result, which stay valid until the next call. They are put at
  // `destination` if that is given and saves a copy.
  const std::byte* run(uint64_t first, size_t count, std::byte* destination = nullptr);

 private:
  struct Value {
    Loop loop = nullptr;
    size_t slot = 0;
    const std::byte* elements = nullptr;
  };

  size_t assign_slots();
  [[nodiscard]] std::byte* slot_of(const Value& value) const { return slots_.get() + value.slot * slot_bytes_; }

  const Plan& plan_;
  std::vector<kernels::Input> inputs_;
  std::vector<Value> values_;  // of the steps
  size_t slot_bytes_;
  std::unique_ptr<std::byte[]> slots_;
};

// Copy `count` consecutive elements of a result with that many columns between a tile and a matrix from bind().
void gather(std::byte* tile, const kernels::Input& matrix, size_t element_bytes, uint64_t columns, uint64_t first,
            size_t count);
void scatter(const kernels::Input& matrix, const std::byte* tile, size_t element_bytes, uint64_t columns,
             uint64_t first, size_t count);

}  // namespace belay::expressions
