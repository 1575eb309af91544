#pragma once

#include <string_view>
#include <vector>

namespace belay::images {

struct FatbinEntry {
  enum class Kind { kPtx, kCubin, kOther };

  Kind kind = Kind::kOther;
  int architecture = 0;
  bool is_compressed = false;
  std::string_view bytes;  // within the fatbin's
};

bool looks_like_fatbin(std::string_view bytes);

// Checks the framing, not the entries' contents. Throws BELAY_ERROR_ARGUMENT with the reason.
std::vector<FatbinEntry> read_fatbin(std::string_view bytes);

}  // namespace belay::images
