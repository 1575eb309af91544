#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/allocation.h"
#include "kernels/pair_scorers.h"
#include "similarity/string_table.h"

namespace belay::similarity {

// Some strings as lists of their distinct tokens, which are indices into a vocabulary. Immutable.
//
// Strings that are never compared share no token: the vocabulary has one for each key and text, with the key as its
// group. Every vocabulary is in the same order, and that is by key first.
class Tokens {
 public:
  // The table must outlive this.
  Tokens(Stream& stream, const StringTable& table, Rows rows, kernels::Pairing pairing);

  [[nodiscard]] const StringTable& vocabulary() const { return *vocabulary_; }

  // The strings in order of key and token count, and their lists.
  [[nodiscard]] kernels::Roster roster() const {
    return {profiles_->as<const kernels::Profile>(), nullptr, rows_.count};
  }
  [[nodiscard]] const kernels::TokenEntry* entries() const { return entries_->as<const kernels::TokenEntry>(); }
  [[nodiscard]] std::array<Access, 2> reads() const {
    return {profiles_->whole(Access::kRead), entries_->whole(Access::kRead)};
  }

  // Those that have the key.
  [[nodiscard]] kernels::Range tokens_of(uint64_t key) const;

  // See kernels::TokenJaccard::places.
  [[nodiscard]] std::vector<int64_t> places_in(const Tokens& other) const;

  // The most strings from the start of `rows` whose distinct tokens cost no more than the budget; at least one. Returns
  // their number and their cost.
  [[nodiscard]] std::pair<uint32_t, uint64_t> strings_within(Rows rows, uint64_t budget,
                                                             FunctionRef<uint64_t(uint64_t key)> cost_of_token) const;

 private:
  // Hashes come before texts, so that nearly every comparison is of integers.
  struct Token {
    uint64_t key;
    size_t hash;
    std::u32string_view text;

    auto operator<=>(const Token&) const = default;
  };

  struct Occurrence;
  static std::vector<Occurrence> sorted_occurrences(const StringTable& table, Rows rows, kernels::Pairing pairing);

  Rows rows_;
  std::vector<Token> tokens_;
  std::vector<uint32_t> list_starts_;  // one for each string, and the end
  std::vector<kernels::TokenEntry> lists_;

  std::unique_ptr<StringTable> vocabulary_;
  std::shared_ptr<Allocation> profiles_;
  std::shared_ptr<Allocation> entries_;
};

}  // namespace belay::similarity
