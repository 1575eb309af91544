// Reads from the source what PTX does not keep: the shape of a shared array, and the name of a local one. It serves
// only fault reports, and finds nothing where there is doubt.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "user_kernels/images/tokens.h"

namespace belay::images {

struct ArrayDeclaration {
  std::string name;
  bool is_local = true;
  uint32_t lanes = 1;             // of an element, such as 4 for a float4
  std::vector<uint64_t> extents;  // empty unless all are written as numbers
};

// The last declaration of that name at or before that line.
std::optional<ArrayDeclaration> find_array(std::span<const Token> tokens, uint32_t line, std::string_view name);

// The local array that the line indexes. If there are several, the one that it assigns to if `is_written`, and
// otherwise the one that it does not assign to.
std::optional<ArrayDeclaration> find_local_array(std::span<const Token> tokens, uint32_t line, bool is_written);

}  // namespace belay::images
