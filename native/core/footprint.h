#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/access.h"

namespace belay {

// What a sequence of calls does to memory as a whole, in a Work's terms: the ranges that it overwrites, and its other
// accesses, except those to a range that it has already overwritten.
class Footprint {
 public:
  // Add accesses in the order in which they happen, with each call's overwrites after its other accesses.
  void add(const Access& access);

  [[nodiscard]] std::span<const Access> overwrites() const { return overwrites_; }
  [[nodiscard]] std::span<const Access> other_accesses() const { return others_; }

 private:
  // Indices into the two lists.
  struct Places {
    std::vector<size_t> overwrites;
    std::vector<size_t> others;
  };

  std::vector<Access> overwrites_;
  std::vector<Access> others_;
  std::unordered_map<const Allocation*, Places> places_;
};

}  // namespace belay
