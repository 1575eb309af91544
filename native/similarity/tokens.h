#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/allocation.h"
#include "kernels/monge_elkan.h"
#include "similarity/string_table.h"
#include "similarity/strings.h"

namespace belay::similarity {

// Some strings as lists of indices into a vocabulary of their distinct tokens, in device memory. Immutable.
class Tokens {
 public:
  Tokens(Stream& stream, const Strings& strings, Rows rows);

  [[nodiscard]] const StringTable& vocabulary() const { return vocabulary_; }
  [[nodiscard]] Access read() const { return memory_->whole(Access::kRead); }
  [[nodiscard]] kernels::TokenLists lists() const { return lists_at(memory_->as<const uint32_t>()); }

  // How many strings from `first` on have at most `max_tokens` distinct tokens among them; at least one.
  [[nodiscard]] uint32_t strings_within(uint32_t first, uint64_t max_tokens) const;

 private:
  // The image is the lists' starts, and then their tokens.
  struct Split {
    Strings vocabulary;
    std::vector<uint32_t> image;
  };
  static Split split(const Strings& strings, Rows rows);
  Tokens(Stream& stream, uint32_t count, Split split);

  [[nodiscard]] kernels::TokenLists lists_at(const uint32_t* image) const {
    return {image, image + count_ + 1, count_};
  }

  uint32_t count_;
  StringTable vocabulary_;
  std::vector<uint32_t> image_;
  std::shared_ptr<Allocation> memory_;
};

}  // namespace belay::similarity
