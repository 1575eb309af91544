// What the instructions that reach memory share.
#pragma once

#include <cstdint>

#include "user_kernels/interpreter/lowering/lowering.h"
#include "user_kernels/interpreter/memory.h"

namespace belay::interpreter {

// An instruction's memory order and scope.
struct Ordering {
  bool is_strong = false;
  bool acquires = false;
  bool releases = false;

  static Ordering take(Lowering& in) {
    const std::string_view name = in.take(".weak .volatile .relaxed .acquire .release .acq_rel .sc");
    in.accept(".cta .cluster .gpu .sys .gl");
    return {!name.empty() && name != ".weak", name == ".acquire" || name == ".acq_rel",
            name == ".release" || name == ".acq_rel"};
  }

  void before(Warp& warp, Mask lanes) const {
    if (releases) {
      fence(warp, lanes);
    }
  }

  void after(Warp& warp) const {
    if (acquires) {
      warp.block().machine().fence();
    }
  }
};

// Aligned to its whole width.
inline Access access_of(checks::Action action, ptx::Space space, uint32_t element_bytes, size_t elements = 1) {
  const uint64_t bytes = element_bytes * elements;
  Lowering::require(std::has_single_bit(bytes) && bytes <= Access::kMaxBytes);
  return {action, space, static_cast<uint32_t>(bytes), static_cast<uint32_t>(bytes), element_bytes, false};
}

// The N of .vN.
inline size_t take_vector_length(Lowering& in) {
  const std::string_view vector = in.take(".v2 .v4 .v8");
  return vector.empty() ? 1 : static_cast<size_t>(vector[2] - '0');
}

// For an operation such as ".add": the new value, from the old one and the operands.
Formula update_of(std::string_view operation, const Scalar& type, bool flushes = false);

// cp.async.mbarrier.arrive
void lower_arrival_of_copies(Lowering& in);

}  // namespace belay::interpreter
