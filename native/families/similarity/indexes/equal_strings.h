#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "families/similarity/string_table.h"

namespace belay::similarity {

// Some strings of a table in classes, each of those that have the same text and the same group.
class EqualStrings {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  EqualStrings(ThreadPool& threads, const StringTable& table, Rows rows);

  // The first string of each class, in order.
  [[nodiscard]] std::span<const uint32_t> firsts() const { return firsts_; }

  // The next string of this one's class, or kNone.
  [[nodiscard]] uint32_t next(uint32_t string) const { return next_[string - first_row_]; }

 private:
  uint32_t first_row_;
  std::vector<uint32_t> firsts_;
  std::vector<uint32_t> next_;
};

}  // namespace belay::similarity
