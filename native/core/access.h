#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/range_set.h"

namespace belay {

class Allocation;

// A range that a command touches.
struct Access {
  enum Mode : uint8_t {
    kRead,
    kWrite,      // may also read, and may leave bytes as they were
    kOverwrite,  // sets every byte and reads none, so fresh memory need not be zeroed first
    kScatter,    // sets some bytes and reads none
  };

  Allocation* allocation;
  ByteRange range;
  Mode mode;
};

// A parameter that takes a container of accesses, or a list in braces.
struct Accesses : std::span<const Access> {
  using span::span;
  Accesses(std::initializer_list<Access> list) : span(list.begin(), list.size()) {}
};

}  // namespace belay
