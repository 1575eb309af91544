#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "families/similarity/indexes/token_keys.h"

namespace belay::similarity {

// Which tokens of the right vocabulary are close to which of one left string's; see vocabulary_index.h.
//
// From that it bounds a pair's distant share: the fraction of the left string's tokens that are close to none of the
// right one's, plus the same fraction of the right string's. To bound the time, the left tokens are assigned
// round-robin to a few slots, and those of one slot count as close if any of them is.
class Neighbourhood {
 public:
  explicit Neighbourhood(size_t right_tokens) : slots_of_(right_tokens) {}

  // A token's bit in a string's signature. The vocabulary is in the order of a hash, so it is as good as random.
  static uint64_t bit_of(uint32_t token) { return uint64_t{1} << token % 64; }

  // In the order in which they were first added.
  [[nodiscard]] std::span<const uint32_t> close_tokens() const { return close_tokens_; }

  void clear() {
    for (const uint32_t token : close_tokens_) {
      slots_of_[token] = 0;
    }
    close_tokens_.clear();
    slots_ = {};
    distinct_ = occurrences_ = 0;
    signature_ = 0;
  }

  // A left token that the string has `count` times.
  void add(uint32_t count, std::span<const Hit> close) {
    const size_t slot = distinct_++ % kSlots;
    slots_[slot].count += count;
    occurrences_ += count;
    for (const Hit token : close) {
      if (slots_of_[token.right] == 0) {
        close_tokens_.push_back(token.right);
      }
      slots_of_[token.right] |= static_cast<uint16_t>(1U << slot);
      slots_[slot].signature |= bit_of(token.right);
    }
    signature_ |= slots_[slot].signature;
  }

  // From a posting whose length counts repeated tokens too.
  [[nodiscard]] double least_distant_share(const Posting& right) const {
    return left_share([&](size_t slot) { return (slots_[slot].signature & right.signature) == 0; }) +
           kernels::count_bits(right.signature & ~signature_) / static_cast<double>(right.length);
  }

  // Tighter, but it reads the string.
  [[nodiscard]] double least_distant_share(std::span<const kernels::TokenEntry> right) const {
    uint32_t close_slots = 0;
    uint32_t distant = 0;
    uint32_t all = 0;
    for (const kernels::TokenEntry entry : right) {
      close_slots |= slots_of_[entry.token];
      distant += slots_of_[entry.token] == 0 ? entry.count : 0;
      all += entry.count;
    }
    return left_share([&](size_t slot) { return (close_slots >> slot) % 2 == 0; }) + distant / static_cast<double>(all);
  }

 private:
  static constexpr uint32_t kSlots = 16;

  struct Slot {
    uint64_t signature;  // of the right tokens that are close
    uint32_t count;
  };

  template <class Predicate>
  [[nodiscard]] double left_share(Predicate is_distant) const {
    uint32_t distant = 0;
    for (size_t slot = 0; slot < std::min(distinct_, kSlots); ++slot) {
      distant += is_distant(slot) ? slots_[slot].count : 0;
    }
    return distant / static_cast<double>(occurrences_);
  }

  std::vector<uint16_t> slots_of_;  // for each right token, a bit for each slot that it is close to
  std::vector<uint32_t> close_tokens_;
  std::array<Slot, kSlots> slots_{};
  uint32_t distinct_ = 0;
  uint32_t occurrences_ = 0;
  uint64_t signature_ = 0;  // of all the slots
};

}  // namespace belay::similarity
