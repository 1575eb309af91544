#include "core/allocation_sites.h"

#include <array>

#include "base/limits.h"

namespace belay {

const Purpose* AllocationSites::at_caller(const Purpose* purpose) {
  std::array<char, 256> text{};
  describe_(user_, text.data(), text.size());
  text.back() = '\0';
  auto key = std::pair(purpose, std::string(text.data()));

  const std::lock_guard lock(mutex_);
  if (purposes_.size() == limits::kAllocationSites && !purposes_.contains(key)) {
    return purpose;
  }
  const auto [entry, is_new] = purposes_.try_emplace(std::move(key), *purpose);
  if (is_new) {
    entry->second.site = entry->first.second;
  }
  return &entry->second;
}

}  // namespace belay
