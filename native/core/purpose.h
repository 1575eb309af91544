#pragma once

#include <string_view>

namespace belay {

// What memory is held for, so that running out can say who has it. Each is a constant, known by its address, and a
// family adds its own to the namespace below.
struct Purpose {
  std::string_view singular;
  std::string_view plural;
  std::string_view site{};  // see AllocationSites
};

namespace purposes {

inline constexpr Purpose kBuffer{"buffer", "buffers"};
inline constexpr Purpose kMatrix{"matrix", "matrices"};
inline constexpr Purpose kTemporary{"temporary", "temporaries"};

}  // namespace purposes
}  // namespace belay
