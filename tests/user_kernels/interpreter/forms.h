#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace belay::test {

// A family of instructions: each choice in <a b c> gives one.
//
// Registers 1 to 4 of each kind hold inputs, and those numbered 0 take results:
//   %h, %r, %l  integers of 16, 32 and 64 bits     %s  counts from 0 to 71     %p, %q  predicates
//   %f, %d      floats and doubles                 %x, %y  pairs of f16 and of bf16, and %u, %v one of each
struct Forms {
  std::string_view pattern;
  uint32_t digest;  // of an H100's results
};

std::span<const Forms> all_forms();

}  // namespace belay::test
